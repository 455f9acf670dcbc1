//! Animations, components, recipes and docs.

use indexmap::IndexSet;
use serde_json::{Value, json};
use stylescope_analysis::{
    Animation, Error, GetContent, GetMember, ListContents, Listing, Snapshot,
};

use super::records::{DEFAULT_LIMIT, Paged, Record, Reshaped, json, listed, with};
use super::{callables, library};
use crate::table::{NoArguments, answer};

type Records = fn(&Snapshot) -> Result<Listing<Record>, Error>;
type Getter = fn(&Snapshot, &GetContent) -> Result<Value, Error>;

pub(super) fn tools() -> Vec<Reshaped> {
    let families: [(&str, Records, Getter); 4] = [
        ("animation", animations, animation),
        ("component", components, component),
        ("recipe", recipes, recipe),
        ("doc", docs, |snapshot, args| Ok(json(snapshot.get_doc(args)?))),
    ];
    let family = |(noun, records, get): (&str, Records, Getter)| {
        let get = move |snapshot: &Snapshot, args: &GetContent| {
            let mut args = args.clone();
            args.origin = args.origin.or(own(snapshot)?.origin);
            get(snapshot, &args)
        };
        let [list, search] =
            listed(noun, DEFAULT_LIMIT, move |snapshot, _: &NoArguments| records(snapshot));
        let list = if noun == "animation" { (list.0, answer(vocabulary)) } else { list };
        [list, search, (format!("get_{noun}"), answer(get))]
    };
    families.into_iter().flat_map(family).collect()
}

fn own(snapshot: &Snapshot) -> Result<ListContents, Error> {
    let mut args = ListContents::default();
    args.origin = Some(library(snapshot)?.origin);
    Ok(args)
}

fn animation_record(animation: &Animation) -> Value {
    let slug = animation.slug.as_ref().unwrap_or(&animation.name);
    with(animation, json!({"slug": slug, "keyframe": animation.name, "usage": animation.call}))
}

fn animations(snapshot: &Snapshot) -> Result<Listing<Record>, Error> {
    let listing = snapshot.list_animations(&own(snapshot)?)?;
    Ok(listing.map(|it| Record { json: animation_record(&it), text: it.call.into() }))
}

/// The mixins that play the animations.
fn players(snapshot: &Snapshot, animations: &Listing<Record>) -> Result<Vec<Value>, Error> {
    let calls: Vec<&str> = animations.items.iter().map(|record| &*record.text).collect();
    callables::animation_mixins(snapshot, &calls)
}

/// The values that the files of some mixins know for a parameter.
fn choices(snapshot: &Snapshot, mixins: &[Value], parameter: &str) -> IndexSet<String> {
    let files: IndexSet<_> = mixins.iter().filter_map(|mixin| mixin["path"].as_str()).collect();
    files.iter().flat_map(|file| snapshot.choices_in(file, parameter)).collect()
}

/// The animations, with the mixins that play them and the speeds and effects that those know.
fn vocabulary(snapshot: &Snapshot, asked: &Paged<NoArguments>) -> Result<Value, Error> {
    let animations = animations(snapshot)?;
    let mixins = players(snapshot, &animations)?;
    let [speeds, effects] = ["speed", "effect"].map(|name| choices(snapshot, &mixins, name));
    let more = json!({"speeds": speeds, "effects": effects, "mixins": mixins});
    Ok(with(asked.page(animations, DEFAULT_LIMIT), more))
}

/// An animation, or else a mixin that plays them.
fn animation(snapshot: &Snapshot, args: &GetContent) -> Result<Value, Error> {
    let mixins = players(snapshot, &animations(snapshot)?)?;
    let found = match snapshot.get_animation(args) {
        Err(_) if mixins.iter().any(|mixin| mixin["name"] == *args.name) => {
            let mut mixin = GetMember::default();
            mixin.name.clone_from(&args.name);
            return callables::mixin(snapshot, &mixin);
        }
        found => found?,
    };
    let animation = &found.item.animation;
    let more = json!({"usage": [animation.call], "speeds": choices(snapshot, &mixins, "speed")});
    Ok(with(with(&found, animation_record(animation)), more))
}

fn components(snapshot: &Snapshot) -> Result<Listing<Record>, Error> {
    Ok(snapshot
        .list_components(&own(snapshot)?)?
        .map(|it| with_source(snapshot, &it.path, json(&it))))
}

fn component(snapshot: &Snapshot, args: &GetContent) -> Result<Value, Error> {
    let found = snapshot.get_component(args)?;
    let mixins: Vec<_> =
        found.item.mixins.iter().map(|it| with(it, json!({"body": it.body}))).collect();
    Ok(with(&found, json!({"mixins": mixins})))
}

fn recipes(snapshot: &Snapshot) -> Result<Listing<Record>, Error> {
    let own = own(snapshot)?;
    Ok(snapshot.list_recipes(&own)?.map(|recipe| {
        let mut args = GetContent::default();
        (args.name, args.origin) = (recipe.name.clone(), own.origin.clone());
        let usage = snapshot.get_recipe(&args).ok().and_then(|found| found.item.usage);
        let more = json!({"complexity": recipe.complexity, "usage": usage});
        with_source(snapshot, &recipe.path, with(&recipe, more))
    }))
}

fn recipe(snapshot: &Snapshot, args: &GetContent) -> Result<Value, Error> {
    let found = snapshot.get_recipe(args)?;
    Ok(with(&found, json!({"complexity": found.item.recipe.complexity})))
}

fn docs(snapshot: &Snapshot) -> Result<Listing<Record>, Error> {
    Ok(snapshot.list_docs(&own(snapshot)?)?.map(|doc| with_source(snapshot, &doc.path, json(&doc))))
}

/// A record that is searched by its whole file. One that cannot be read is among the listing's diagnostics.
fn with_source(snapshot: &Snapshot, path: &str, json: Value) -> Record {
    Record { json, text: snapshot.view().read(path).map(|text| text.shared()).unwrap_or_default() }
}
