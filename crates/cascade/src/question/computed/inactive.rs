//! The winners that do nothing, as the element's box is of another kind.

use super::computer::{Computer, Work};
use super::particular::is_container;
use crate::property::Property;

/// The elements that are sized as a whole, though they are inline.
const REPLACED: [&str; 17] = [
    "audio", "button", "canvas", "embed", "fieldset", "iframe", "img", "input", "math", "meter",
    "object", "progress", "select", "svg", "textarea", "video", "marquee",
];
/// The parts of a drawing, which have no CSS boxes.
const UNBOXED: [&str; 14] = [
    "circle",
    "ellipse",
    "foreignobject",
    "g",
    "image",
    "line",
    "path",
    "polygon",
    "polyline",
    "rect",
    "text",
    "tspan",
    "use",
    "source",
];

impl Computer<'_, '_> {
    /// Why none of the longhands of a property does anything on an element, and the cure. It is given only where that is sure.
    pub(in crate::question) fn why_inactive(
        &self,
        element: usize,
        property: Property,
    ) -> Option<String> {
        let mut causes = property.longhands().iter().map(|longhand| {
            let work = self.work(element, self.evaluation.physical(element, *longhand));
            work.cause().filter(|_| work.is_settled())
        });
        let first = causes.next()??;
        causes.all(|it| it.is_some()).then(|| format!("`{property}` {first}."))
    }
}

impl Work<'_, '_, '_> {
    fn cause(&self) -> Option<String> {
        let name = self.longhand.name();
        let tag = self.tag().filter(|tag| !UNBOXED.contains(tag))?;
        let own = |name: &str| self.get(self.element, name);
        let display = || own("display").filter(|it| it != "none");
        let is_absolute = || Some(matches!(&*own("position")?, "absolute" | "fixed"));
        let is_in =
            |kind: &str| Some(self.parent_display(self.element)?.contains(kind) && !is_absolute()?);
        let is_item = || Some(is_in("flex")? || is_in("grid")? || is_in("-webkit-")?);
        let is_inline = || Some(display()? == "inline" && !REPLACED.contains(&tag));
        let is_table_part = || {
            Some(
                display()?.starts_with("table-")
                    && !matches!(&*display()?, "table-cell" | "table-caption"),
            )
        };
        let has_columns = || Some(own("column-count")? != "auto" || own("column-width")? != "auto");
        let inline = || format!("does not apply to an inline `{tag}`; set `display`");
        let (is_inactive, cause) = match name {
            "flex-direction" | "flex-wrap" => (
                !display()?.contains("flex"),
                "needs a flex container; set `display: flex`".to_owned(),
            ),
            "flex-basis" | "flex-grow" | "flex-shrink" => {
                (!is_in("flex")?, "needs a flex item; give the parent `display: flex`".to_owned())
            }
            _ if name.starts_with("grid-template") || name.starts_with("grid-auto") => (
                !display()?.contains("grid"),
                "needs a grid container; set `display: grid`".to_owned(),
            ),
            _ if name.starts_with("grid-row") || name.starts_with("grid-column") => (
                !is_absolute()? && !is_in("grid")?,
                "needs a grid item; give the parent `display: grid`".to_owned(),
            ),
            "order" => {
                (!is_item()?, "needs a flex or grid item; set the parent's `display`".to_owned())
            }
            "align-self" => (
                !is_absolute()? && !is_item()?,
                "needs a flex or grid item; set the parent's `display`".to_owned(),
            ),
            "justify-content" | "align-items" | "row-gap" | "column-gap" => (
                !is_container(&display()?)
                    && !has_columns()?
                    && !REPLACED.contains(&tag)
                    && !display()?.starts_with('-'),
                "needs a flex or grid container; set `display`".to_owned(),
            ),
            "top" | "right" | "bottom" | "left" => (
                own("position")? == "static",
                "does not move a static box; set `position`".to_owned(),
            ),
            "z-index" => (
                own("position")? == "static" && !is_item()?,
                "does not apply to a static box; set `position: relative`".to_owned(),
            ),
            "width" | "height" | "min-width" | "min-height" | "max-width" | "max-height"
            | "transform" | "translate" | "rotate" | "scale" | "aspect-ratio" => {
                (is_inline()?, inline())
            }
            "margin-top" | "margin-bottom" if is_inline()? => {
                (own("writing-mode")? == "horizontal-tb", inline())
            }
            _ if name.starts_with("margin-") => (
                is_table_part()? || display()? == "table-cell",
                format!("does not apply to a `{}`; use `padding` on a cell", display()?),
            ),
            _ if name.starts_with("padding-") => (
                is_table_part()?,
                format!("does not apply to a `{}`; set it on the cells", display()?),
            ),
            "vertical-align" => (
                matches!(&*display()?, "block" | "flex" | "grid" | "list-item" | "flow-root")
                    && !REPLACED.contains(&tag),
                "needs an inline box or a table cell; align it from a flex parent".to_owned(),
            ),
            "float" | "clear" => (
                is_in("flex")? || is_in("grid")?,
                "does not apply to a flex or grid item; use `margin` or `order`".to_owned(),
            ),
            "text-overflow" => (
                !REPLACED.contains(&tag) && (is_inline()? || own("overflow-x")? == "visible"),
                "needs a block that clips; set `overflow: hidden`, on a block".to_owned(),
            ),
            "object-fit" | "object-position" => {
                (!REPLACED.contains(&tag), "needs an image or a video; set it on that".to_owned())
            }
            "resize" => (
                !REPLACED.contains(&tag) && own("overflow-x")? == "visible",
                "needs a scroll container; set `overflow`".to_owned(),
            ),
            "table-layout" => {
                (!display()?.ends_with("table"), "needs a table; set it on that".to_owned())
            }
            "column-fill" => (!has_columns()?, "needs columns; set `columns`".to_owned()),
            "position-anchor" => {
                (!is_absolute()?, "needs an absolute or fixed box; set `position`".to_owned())
            }
            _ => return None,
        };
        is_inactive.then_some(cause)
    }
}
