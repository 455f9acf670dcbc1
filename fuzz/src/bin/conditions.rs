//! Fuzzes [`stylescope_fuzz::conditions`].

#![cfg_attr(fuzzing, no_main)]

stylescope_fuzz::target!(conditions);
