//! Fuzzes [`stylescope_fuzz::tokens`].

#![cfg_attr(fuzzing, no_main)]

stylescope_fuzz::target!(tokens);
