//! One generated application for each framework, built by the real thing and read in Chromium.
//! `cargo xtask contests` builds more.

mod needs_chromium {
    mod needs_newer_node {
        use stylescope_testkit::Scratch;
        use stylescope_testkit::contests::{Contests, Framework, Tally};

        use crate::binary::BINARY;

        fn check(framework: Framework) {
            check_seed(framework, 1);
        }

        fn check_seed(framework: Framework, seed: u64) {
            let (project, mut tally) = (Scratch::new(&[]), Tally::default());
            Contests::build(framework, seed, project.root()).judge(BINARY, &mut tally);
            assert_eq!(tally.wrong, [""; 0]);
            assert!(tally.vouched > tally.doubted, "{tally:?}");
        }

        #[test]
        fn vite_orders_sheets_as_answered() {
            check(Framework::Vite);
        }

        #[test]
        fn next_orders_sheets_as_answered() {
            check(Framework::Next);
        }

        #[test]
        fn webpack_lets_the_kind_of_a_sheet_break_a_tie() {
            check_seed(Framework::NextWebpack, 8);
        }

        #[test]
        fn the_pages_router_orders_sheets_as_answered() {
            check(Framework::NextPages);
        }

        #[test]
        fn nuxt_orders_sheets_as_answered() {
            check(Framework::Nuxt);
        }

        #[test]
        fn svelte_kit_orders_sheets_as_answered() {
            check(Framework::SvelteKit);
        }

        #[test]
        fn astro_orders_sheets_as_answered() {
            check(Framework::Astro);
        }
    }
}
