//! Fuzzes [`stylescope_fuzz::selectors`].

#![cfg_attr(fuzzing, no_main)]

stylescope_fuzz::target!(selectors);
