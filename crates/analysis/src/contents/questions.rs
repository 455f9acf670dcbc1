//! `list_`, `search_` and `get_` for animations, docs and recipes.

use stylescope_model::contents::{
    Animation, AnimationDetail, Document, DocumentDetail, Recipe, RecipeDetail, animations, docs,
    recipes,
};
use stylescope_model::{Context, Error};

use super::browse::{
    Chosen, GetContent, Hit, ListContents, SearchContents, get_collection, list_collection,
    search_collection,
};
use crate::listing::Listing;

pub(crate) fn list_animations(
    context: &Context,
    args: &ListContents,
) -> Result<Listing<Animation>, Error> {
    Ok(list_collection(&*animations(context)?, args))
}

pub(crate) fn search_animations(
    context: &Context,
    args: &SearchContents,
) -> Result<Listing<Hit<Animation>>, Error> {
    search_collection(&*animations(context)?, args)
}

pub(crate) fn get_animation(
    context: &Context,
    args: &GetContent,
) -> Result<Chosen<AnimationDetail>, Error> {
    get_collection(&*animations(context)?, args)
}

pub(crate) fn list_docs(
    context: &Context,
    args: &ListContents,
) -> Result<Listing<Document>, Error> {
    Ok(list_collection(&*docs(context)?, args))
}

pub(crate) fn search_docs(
    context: &Context,
    args: &SearchContents,
) -> Result<Listing<Hit<Document>>, Error> {
    search_collection(&*docs(context)?, args)
}

pub(crate) fn get_doc(
    context: &Context,
    args: &GetContent,
) -> Result<Chosen<DocumentDetail>, Error> {
    get_collection(&*docs(context)?, args)
}

pub(crate) fn list_recipes(
    context: &Context,
    args: &ListContents,
) -> Result<Listing<Recipe>, Error> {
    Ok(list_collection(&*recipes(context)?, args))
}

pub(crate) fn search_recipes(
    context: &Context,
    args: &SearchContents,
) -> Result<Listing<Hit<Recipe>>, Error> {
    search_collection(&*recipes(context)?, args)
}

pub(crate) fn get_recipe(
    context: &Context,
    args: &GetContent,
) -> Result<Chosen<RecipeDetail>, Error> {
    get_collection(&*recipes(context)?, args)
}
