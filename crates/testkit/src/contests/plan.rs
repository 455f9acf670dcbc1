//! The shape of a generated application: its layouts, pages and components, and what each loads.

use std::collections::BTreeSet;

use fastrand::Rng;

const SHARED_SHEETS: usize = 3;
const COMPONENTS: usize = 10;
const SECTIONS: usize = 2;
const PAGES: usize = 5;

/// How a sheet is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SheetKind {
    File,
    Module,
    /// The `<style>` of the part that loads it, where the framework has such blocks.
    Block,
}

/// What a part loads, by its place in the plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Load {
    Sheet(usize),
    Part(usize),
    Lazy(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    RootLayout,
    /// The layout of some pages.
    Section,
    /// With its section's place in the plan.
    Page(Option<usize>),
    Component,
    LazyComponent,
}

/// One layout, page or component.
#[derive(Debug)]
pub(super) struct Part {
    pub(super) role: Role,
    pub(super) loads: Vec<Load>,
    /// A choice that each framework uses in its own way, as Next does for `"use client"`.
    pub(super) is_variant: bool,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub(super) parts: Vec<Part>,
    pub(super) sheets: Vec<SheetKind>,
    pub(super) root: usize,
}

impl Plan {
    pub(super) fn generate(seed: u64, has_lazy_parts: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut plan = Self { sheets: vec![SheetKind::File; SHARED_SHEETS], ..Self::default() };
        for _ in 0..COMPONENTS {
            plan.add(&mut rng, Role::Component, 0..=1, None);
        }
        let lazy: Vec<usize> = (0..if has_lazy_parts { 3 } else { 0 })
            .map(|_| plan.add(&mut rng, Role::LazyComponent, 0..=1, None))
            .collect();
        plan.root = plan.add(&mut rng, Role::RootLayout, 1..=2, None);
        let sections: Vec<usize> =
            (0..SECTIONS).map(|_| plan.add(&mut rng, Role::Section, 0..=2, None)).collect();
        for _ in 0..PAGES {
            let section = sections.get(rng.usize(..=SECTIONS)).copied();
            let lazy = rng.choice(&lazy).copied().filter(|_| rng.bool());
            plan.add(&mut rng, Role::Page(section), 1..=3, lazy);
        }
        plan
    }

    /// Adds a part with a sheet of its own, which uses some of the components so far.
    fn add(
        &mut self,
        rng: &mut Rng,
        role: Role,
        components: std::ops::RangeInclusive<usize>,
        lazy: Option<usize>,
    ) -> usize {
        let count = rng.usize(components);
        let used = rng.choose_multiple(0..self.parts.len().min(COMPONENTS), count);
        let mut loads: Vec<Load> = used.into_iter().map(Load::Part).collect();
        loads.push(Load::Sheet(self.sheets.len()));
        self.sheets.push([SheetKind::File, SheetKind::Module, SheetKind::Block][rng.usize(..3)]);
        if rng.usize(..5) == 0 || role == Role::RootLayout {
            loads.push(Load::Sheet(rng.usize(..SHARED_SHEETS)));
        }
        rng.shuffle(&mut loads);
        loads.extend(lazy.map(Load::Lazy));
        self.parts.push(Part { role, loads, is_variant: rng.usize(..3) == 0 });
        self.parts.len() - 1
    }

    /// Each page, and its section.
    pub(super) fn pages(&self) -> impl Iterator<Item = (usize, Option<usize>)> {
        self.parts.iter().enumerate().filter_map(|(at, part)| match part.role {
            Role::Page(section) => Some((at, section)),
            _ => None,
        })
    }

    /// The sheets that a part loads with no `import()`.
    pub(super) fn sheets_of(&self, part: usize) -> BTreeSet<usize> {
        let of_load = |load: &Load| match *load {
            Load::Sheet(sheet) => BTreeSet::from([sheet]),
            Load::Part(part) => self.sheets_of(part),
            Load::Lazy(_) => BTreeSet::new(),
        };
        self.parts[part].loads.iter().flat_map(of_load).collect()
    }

    pub(super) fn lazy_part_of(&self, page: usize) -> Option<usize> {
        let lazy = |load: &Load| if let Load::Lazy(part) = load { Some(*part) } else { None };
        self.parts[page].loads.iter().find_map(lazy)
    }
}
