//! The questions about what libraries hold.

use stylescope_model::Error;
use stylescope_model::contents::{
    Animation, AnimationDetail, Component, ComponentDetail, Document, DocumentDetail, Recipe,
    RecipeDetail,
};

use super::Snapshot;
use crate::contents;
use crate::contents::{
    AssemblePrompt, AssembledPrompt, Chosen, DeclaredCallable, GetContent, Hit, ListContents,
    MainLibrary, ResolveSize, SearchContents, Size,
};
use crate::listing::Listing;
use crate::members::VariableItem;

impl Snapshot {
    /// The `@keyframes` of the project, its Sass libraries and its other style dependencies.
    pub fn list_animations(&self, args: &ListContents) -> Result<Listing<Animation>, Error> {
        contents::list_animations(&self.context, args)
    }

    /// The animations whose name or slug matches, best first.
    pub fn search_animations(
        &self,
        args: &SearchContents,
    ) -> Result<Listing<Hit<Animation>>, Error> {
        contents::search_animations(&self.context, args)
    }

    /// One animation, by its name or its slug.
    pub fn get_animation(&self, args: &GetContent) -> Result<Chosen<AnimationDetail>, Error> {
        contents::get_animation(&self.context, args)
    }

    /// The components of the project and its libraries.
    pub fn list_components(&self, args: &ListContents) -> Result<Listing<Component>, Error> {
        contents::list_components(&self.context, args)
    }

    /// The components whose name, classes, description or mixins match, best first.
    pub fn search_components(
        &self,
        args: &SearchContents,
    ) -> Result<Listing<Hit<Component>>, Error> {
        contents::search_components(&self.context, args)
    }

    /// One component, by its name or one of its classes.
    pub fn get_component(&self, args: &GetContent) -> Result<Chosen<ComponentDetail>, Error> {
        contents::get_component(&self.context, args)
    }

    /// The documents of the project and its libraries. In each, those nearest its top come first.
    pub fn list_docs(&self, args: &ListContents) -> Result<Listing<Document>, Error> {
        contents::list_docs(&self.context, args)
    }

    /// The documents whose name or text matches, best first.
    pub fn search_docs(&self, args: &SearchContents) -> Result<Listing<Hit<Document>>, Error> {
        contents::search_docs(&self.context, args)
    }

    /// The first listed document of that name, or the one at that path.
    pub fn get_doc(&self, args: &GetContent) -> Result<Chosen<DocumentDetail>, Error> {
        contents::get_doc(&self.context, args)
    }

    /// The recipes of the project and its libraries.
    pub fn list_recipes(&self, args: &ListContents) -> Result<Listing<Recipe>, Error> {
        contents::list_recipes(&self.context, args)
    }

    /// The recipes whose name, description or text matches, best first.
    pub fn search_recipes(&self, args: &SearchContents) -> Result<Listing<Hit<Recipe>>, Error> {
        contents::search_recipes(&self.context, args)
    }

    /// One recipe, with its text.
    pub fn get_recipe(&self, args: &GetContent) -> Result<Chosen<RecipeDetail>, Error> {
        contents::get_recipe(&self.context, args)
    }

    /// The library called `name`; failing that, the first that is most like a design system.
    #[doc(hidden)]
    pub fn main_library(&self, name: &str) -> Result<MainLibrary, Error> {
        contents::main_library(&self.context, name)
    }

    /// Every mixin of a library, or of one `module`, in full.
    #[doc(hidden)]
    pub fn declared_mixins(
        &self,
        library: &MainLibrary,
        module: Option<&str>,
    ) -> Result<Listing<DeclaredCallable>, Error> {
        contents::declared_mixins(&self.context, library, module)
    }

    /// Every function of a library, or of one `module`, in full.
    #[doc(hidden)]
    pub fn declared_functions(
        &self,
        library: &MainLibrary,
        module: Option<&str>,
    ) -> Result<Listing<DeclaredCallable>, Error> {
        contents::declared_functions(&self.context, library, module)
    }

    /// Every variable of a library, or of one `module`, with its doc and its declaration as text.
    #[doc(hidden)]
    pub fn declared_variables(
        &self,
        library: &MainLibrary,
        module: Option<&str>,
    ) -> Result<Listing<(VariableItem, String)>, Error> {
        contents::declared_variables(&self.context, library, module)
    }

    /// The values that a Sass file knows for a parameter such as `speed`: the keys of the maps that
    /// are named after it, and what its mixins compare it with.
    #[doc(hidden)]
    pub fn choices_in(&self, file: &str, parameter: &str) -> Vec<String> {
        contents::choices_in(&self.context, file, parameter)
    }

    /// What an agent should know for one intent, gathered into a prompt.
    pub fn assemble_prompt(&self, args: &AssemblePrompt) -> Result<AssembledPrompt, Error> {
        contents::assemble_prompt(&self.context, args)
    }

    /// How to write a size: with the library's spacing function, else a spacing token, else in rem.
    pub fn resolve_size(&self, args: &ResolveSize) -> Result<Size, Error> {
        contents::resolve_size(&self.context, args)
    }
}
