//! The questions about Sass members.

use stylescope_model::library::{GetVariable, Variable};
use stylescope_model::{Error, library};

use super::Snapshot;
use crate::check::{CheckScss, ScssCheck};
use crate::listing::Listing;
use crate::members::{
    Callable, CallableItem, GetMember, ListCallables, ListVariables, SearchMembers, VariableItem,
};
use crate::{check, members};

impl Snapshot {
    /// Checks every load and call in some Sass against the index, and compiles it.
    pub fn check_scss(&self, args: &CheckScss) -> Result<ScssCheck, Error> {
        check::check_scss(&self.context, args)
    }

    /// The public mixins of the project and its Sass dependencies, or of one module.
    pub fn list_mixins(&self, args: &ListCallables) -> Result<Listing<CallableItem>, Error> {
        members::list_mixins(&self.context, args)
    }

    /// The public functions of the project and its Sass dependencies, or of one module.
    pub fn list_functions(&self, args: &ListCallables) -> Result<Listing<CallableItem>, Error> {
        members::list_functions(&self.context, args)
    }

    /// One mixin. A name that several modules have is the failure `ambiguous_name`.
    pub fn get_mixin(&self, args: &GetMember) -> Result<Callable, Error> {
        members::get_mixin(&self.context, args)
    }

    /// One function. A name that several modules have is the failure `ambiguous_name`.
    pub fn get_function(&self, args: &GetMember) -> Result<Callable, Error> {
        members::get_function(&self.context, args)
    }

    /// The mixins whose name or doc has every word of the query, best first.
    pub fn search_mixins(&self, args: &SearchMembers) -> Result<Listing<CallableItem>, Error> {
        members::search_mixins(&self.context, args)
    }

    /// The functions whose name or doc has every word of the query, best first.
    pub fn search_functions(&self, args: &SearchMembers) -> Result<Listing<CallableItem>, Error> {
        members::search_functions(&self.context, args)
    }

    /// The public variables of the project and its Sass dependencies, or of one module.
    pub fn list_variables(&self, args: &ListVariables) -> Result<Listing<VariableItem>, Error> {
        members::list_variables(&self.context, args)
    }

    /// The variables whose name or doc has every word of the query, best first.
    pub fn search_variables(&self, args: &SearchMembers) -> Result<Listing<VariableItem>, Error> {
        members::search_variables(&self.context, args)
    }

    /// One variable, with the value that the application compiles.
    pub fn get_variable(&self, args: &GetVariable) -> Result<Variable, Error> {
        library::get_variable(&self.context, args)
    }
}
