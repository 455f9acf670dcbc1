//! Fuzzes [`stylescope_fuzz::css`].

#![cfg_attr(fuzzing, no_main)]

stylescope_fuzz::target!(css);
