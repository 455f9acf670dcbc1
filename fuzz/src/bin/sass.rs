//! Fuzzes [`stylescope_fuzz::sass`].

#![cfg_attr(fuzzing, no_main)]

stylescope_fuzz::target!(sass);
