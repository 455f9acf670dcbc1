//! The answers to MCP's requests.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorData,
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    PromptArgument, PromptMessage, ReadResourceRequestParams, ReadResourceResponse,
    ReadResourceResult, ResourceContents, Role, ServerCapabilities, ServerConfig,
    SubscriptionFilter, ToolAnnotations,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{RoleServer, ServerHandler};
use serde_json::Value;
use stylescope_analysis::{Control, Error, Snapshot};
use stylescope_project::Code;

use super::listing::Listing;
use crate::session::Session;
use crate::table::Tool;

const DEFAULT_MAX_BYTES: usize = 24_000;
const PROGRESS_EVERY: Duration = Duration::from_secs(1);

type Context = RequestContext<RoleServer>;

pub(super) struct Server {
    pub(super) session: Arc<Session>,
    pub(super) listing: Arc<Listing>,
}

/// Cancels a question when nobody waits for it any more.
struct Waiting(Control);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Server {
    /// Tells the client if the project has come to need other tools. From revision 2026-07-28 a client subscribes for that.
    fn announce_changes(&self, context: &Context) {
        let (session, listing) = (self.session.clone(), self.listing.clone());
        let is_subscribed =
            context.protocol_version().is_some_and(|it| it.as_str() >= "2026-07-28");
        let peer = (!is_subscribed).then(|| context.peer.clone());
        tokio::spawn(async move {
            if listing.has_changed(session).await
                && let Some(peer) = peer
            {
                _ = peer.notify_tool_list_changed().await;
            }
        });
    }

    async fn ask<T: Send + 'static>(
        &self,
        context: &Context,
        question: impl FnOnce(&Session, &Snapshot) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.work(context, |session, control| session.ask(control, |it| question(session, it)))
            .await
    }

    /// Works on a thread of its own, reporting progress if the client asked for it, until the client cancels.
    async fn work<T: Send + 'static>(
        &self,
        context: &Context,
        work: impl FnOnce(&Session, Control) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (session, control) = (self.session.clone(), Control::default());
        let waiting = Waiting(control.clone());
        let mut work = tokio::task::spawn_blocking(move || work(&session, control));
        let mut seconds = 0.0;
        loop {
            tokio::select! {
                answer = &mut work => return answer.unwrap_or_else(|error| Err(Error::of(Code::InternalError, error.to_string()))),
                () = context.ct.cancelled() => return Err(Error::of(Code::Cancelled, "The call was cancelled.")),
                () = tokio::time::sleep(PROGRESS_EVERY) => seconds += PROGRESS_EVERY.as_secs_f64(),
            }
            if let Some(token) = context.meta.get_progress_token() {
                let activity =
                    waiting.0.activity().unwrap_or_else(|| "reading the project".to_owned());
                _ = context
                    .peer
                    .notify_progress(
                        ProgressNotificationParam::new(token, seconds).with_message(activity),
                    )
                    .await;
            }
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let table = &self.session.table;
        let mut capabilities =
            ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build();
        capabilities.resources = table.resources.map(|_| model::ResourcesCapability::default());
        capabilities.prompts = table.prompts.map(|_| model::PromptsCapability::default());
        let mut info = ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("stylescope", env!("CARGO_PKG_VERSION")));
        info.instructions.clone_from(&table.instructions);
        info
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let listing = self.listing.clone();
        let tools = self
            .work(&context, move |session, _| Ok(listing.tools(session).map(describe).collect()));
        Ok(ListToolsResult::with_all_items(tools.await.map_err(|error| internal(&error))?))
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        loop {
            tokio::select! {
                () = self.listing.changed.notified() => drop(context.sink().notify_tool_list_changed().await),
                () = context.cancelled() => return Ok(()),
            }
        }
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        self.announce_changes(&context);
        let is_plain = self.session.table.is_plain;
        self.session.table.find(&request.name).map_err(|error| invalid_params(&error))?;
        let answer = self.ask(&context, move |session, snapshot| {
            let default = if session.table.is_whole { 0 } else { DEFAULT_MAX_BYTES };
            let max_bytes = if is_plain { 0 } else { session.flags.max_bytes.unwrap_or(default) };
            let reply = session.table.find(&request.name)?.call(
                snapshot,
                request.arguments.unwrap_or_default(),
                max_bytes,
            )?;
            let mut result =
                CallToolResult::success(vec![ContentBlock::text(reply.json.to_string())]);
            result.structured_content = (!is_plain).then_some(reply.json);
            Ok(result)
        });
        Ok(answer.await.unwrap_or_else(|error| failure(&error, is_plain)).into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let resources = self
            .session
            .table
            .resources
            .ok_or_else(ErrorData::method_not_found::<model::ListResourcesRequestMethod>)?;
        let listed = self
            .work(&context, move |session, control| {
                session.ask_without_scripts(control, resources.list)
            })
            .await
            .map_err(|error| internal(&error))?;
        let described = listed.into_iter().map(|resource| {
            let mut described = model::Resource::new(resource.uri, resource.name)
                .with_mime_type(resource.mime_type);
            described.description = resource.description;
            described
        });
        Ok(ListResourcesResult::with_all_items(described.collect()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let resources = self
            .session
            .table
            .resources
            .ok_or_else(ErrorData::method_not_found::<model::ReadResourceRequestMethod>)?;
        let contents = self.ask(&context, move |_, snapshot| {
            let listed = (resources.list)(snapshot)?;
            let unknown = || {
                Error::not_found(
                    "resource",
                    &request.uri,
                    listed.iter().map(|resource| &resource.uri),
                )
            };
            let resource =
                listed.iter().find(|resource| resource.uri == request.uri).ok_or_else(unknown)?;
            Ok(ResourceContents::text((resources.read)(snapshot, resource)?, &resource.uri)
                .with_mime_type(resource.mime_type))
        });
        match contents.await {
            Ok(contents) => Ok(ReadResourceResult::new(vec![contents]).into()),
            Err(error) if error.code == Code::NotFound => {
                Err(ErrorData::resource_not_found(error.message, None))
            }
            Err(error) => Err(internal(&error)),
        }
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        let prompts = self
            .session
            .table
            .prompts
            .ok_or_else(ErrorData::method_not_found::<model::ListPromptsRequestMethod>)?;
        let argument = |(name, about, is_required)| {
            PromptArgument::new(name).with_description(about).with_required(is_required)
        };
        let described = (prompts.list)().into_iter().map(|prompt| {
            model::Prompt::new(
                prompt.name,
                Some(prompt.description),
                Some(prompt.arguments.into_iter().map(argument).collect()),
            )
        });
        Ok(ListPromptsResult::with_all_items(described.collect()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let prompts = self
            .session
            .table
            .prompts
            .ok_or_else(ErrorData::method_not_found::<model::GetPromptRequestMethod>)?;
        let text = self.ask(&context, move |_, snapshot| {
            prompts.text(snapshot, &request.name, request.arguments.unwrap_or_default())
        });
        let text = text.await.map_err(|error| invalid_params(&error))?;
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).into())
    }
}

fn describe(tool: &Tool) -> model::Tool {
    let schema = match serde_json::to_value(tool.schema()) {
        Ok(Value::Object(schema)) => schema,
        _ => model::JsonObject::new(),
    };
    model::Tool::new(tool.name.clone(), tool.description.clone(), schema)
        .annotate(ToolAnnotations::new().read_only(true))
}

/// The result of a call that failed.
pub(super) fn failure(error: &Error, is_plain: bool) -> CallToolResult {
    if is_plain {
        return CallToolResult::error(vec![ContentBlock::text(error.message.clone())]);
    }
    let json = crate::table::failure(error);
    let mut result = CallToolResult::error(vec![ContentBlock::text(json.to_string())]);
    result.structured_content = Some(json);
    result
}

fn invalid_params(error: &Error) -> ErrorData {
    ErrorData::invalid_params(error.message.clone(), Some(crate::table::failure(error)))
}

fn internal(error: &Error) -> ErrorData {
    ErrorData::internal_error(error.message.clone(), Some(crate::table::failure(error)))
}
