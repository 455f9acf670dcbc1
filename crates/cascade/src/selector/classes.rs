//! The classes that a selector asks for, element by element.

use super::{Selector, Simple};

/// The most selectors that are visited inside one. Nested rules share their parents, so expanding them all could take exponential time.
const MOST_VISITS: usize = 256;

/// The most ways in which one selector is expanded.
const MOST_PATHS: usize = 64;

/// The classes of each element that one way of matching needs, from the outermost to the subject.
type ClassPath<'s> = Vec<Vec<&'s str>>;

impl Selector {
    /// Each way in which it can match, with `:is()` and `:where()` expanded: `.a :is(.b, .c).d` gives
    /// `[[a], [b, d]]` and `[[a], [c, d]]`. Elements with no class are left out, and so are `:not()` and `:has()`.
    #[doc(hidden)]
    pub fn class_paths(&self) -> Vec<ClassPath<'_>> {
        let mut visits_left = MOST_VISITS;
        let mut paths = self.expand(&mut visits_left);
        for path in &mut paths {
            path.retain(|classes| !classes.is_empty());
        }
        paths.retain(|path| !path.is_empty());
        paths
    }

    fn expand(&self, visits_left: &mut usize) -> Vec<ClassPath<'_>> {
        let Some(left) = visits_left.checked_sub(1) else { return Vec::new() };
        *visits_left = left;
        let mut paths: Vec<ClassPath<'_>> = vec![Vec::new()];
        for compound in &self.compounds {
            for path in &mut paths {
                path.push(Vec::new());
            }
            for simple in &compound.simples {
                match simple {
                    Simple::Class(name, _) => {
                        for classes in paths.iter_mut().filter_map(|path| path.last_mut()) {
                            classes.push(name);
                        }
                    }
                    Simple::Is(list) | Simple::Where(list) => {
                        let inner: Vec<_> =
                            list.iter().flat_map(|member| member.expand(visits_left)).collect();
                        let pairs =
                            paths.iter().flat_map(|path| inner.iter().map(move |it| (path, it)));
                        paths = pairs.take(MOST_PATHS).map(|(path, it)| joined(path, it)).collect();
                    }
                    _ => {}
                }
            }
        }
        paths
    }
}

/// The path of an element that is the subject of both.
fn joined<'s>(outer: &ClassPath<'s>, inner: &ClassPath<'s>) -> ClassPath<'s> {
    let (mut path, mut inner) = (outer.clone(), inner.clone());
    let subject = [path.pop(), inner.pop()].into_iter().flatten().flatten().collect();
    path.extend(inner);
    path.push(subject);
    path
}

#[cfg(test)]
mod tests {
    use crate::Sheet;

    #[test]
    fn lists_and_nesting_are_expanded() {
        for (css, expected) in [
            (".a > p .b.c:not(.d):has(.e) { top: 0 }", "a b.c"),
            (".a :is(.b, .c).d { top: 0 }", "a b.d, a c.d"),
            (".a, .x .b { &.c { top: 0 } }", "a.c, x b.c"),
            (":where(:root, .a) { top: 0 }", "a"),
        ] {
            let sheet = Sheet::parse("a.css", css);
            let paths = sheet.rules()[0].selectors()[0].class_paths();
            let written = |path: &Vec<Vec<&str>>| {
                path.iter().map(|classes| classes.join(".")).collect::<Vec<_>>().join(" ")
            };
            assert_eq!(paths.iter().map(written).collect::<Vec<_>>().join(", "), expected);
        }
    }
}
