//! Fuzzes [`stylescope_fuzz::values`].

#![cfg_attr(fuzzing, no_main)]

stylescope_fuzz::target!(values);
