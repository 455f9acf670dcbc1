//! Fuzzes [`stylescope_fuzz::templates`].

#![cfg_attr(fuzzing, no_main)]

stylescope_fuzz::target!(templates);
