//! Which of an element's representations are its body.
//!
//! ifc-lite draws every one that is made of solids, so a boiler would include the space to service it.

use std::borrow::Cow;

use ifc_lite_core::EntityDecoder;
use pick_core::LocalId;
use rustc_hash::FxHashSet;

use crate::inventory::Inventory;
use crate::step::{self, REPRESENTATION, Record};

/// Positions among the attributes of a shape representation, and of the shape that lists those.
const IDENTIFIER: usize = 1;
const TYPE: usize = 2;
const ITEMS: usize = 3;
const REPRESENTATIONS: usize = 2;

/// The identifiers of what may be solids and surfaces, and yet is not the element itself.
const BESIDE_A_BODY: [&str; 5] = ["Body-FallBack", "Clearance", "Lighting", "Reference", "Surface"];
/// The identifiers, and the starts of the types, of what never is.
const NO_SOLIDS: [&str; 8] =
    ["Annotation", "Axis", "Box", "CoG", "FootPrint", "Plan", "Profile", "SurveyPoints"];
const FLAT_TYPES: [&str; 5] = ["Annotation", "BoundingBox", "Curve", "Geometric", "Point"];
/// Of representation maps in one another. The bound ends a circle.
const MOST_MAPS: usize = 8;

/// The file, less the references to what stands beside a body. It is copied only if there are any.
pub(crate) fn with_bodies_alone<'a>(inventory: &Inventory<'a>) -> Cow<'a, [u8]> {
    let of_class =
        |class: &'static str| inventory.links.iter().filter(move |record| record.is(class));
    let identified = |names: &[&str]| -> FxHashSet<LocalId> {
        let is_named = |record: &&Record<'_>| {
            let quoted = record.attribute(IDENTIFIER).unwrap_or_default();
            let own = quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default();
            names.iter().any(|name| own.eq_ignore_ascii_case(name.as_bytes()))
        };
        of_class("IFCSHAPEREPRESENTATION").filter(is_named).map(|record| record.id).collect()
    };
    let (mut content, others) = (Cow::Borrowed(inventory.content), identified(&BESIDE_A_BODY));
    if others.is_empty() {
        return content;
    }
    let bodies = identified(&["Body"]);
    for shape in of_class("IFCPRODUCTDEFINITIONSHAPE") {
        let (Some(list), listed) =
            (shape.attribute(REPRESENTATIONS), step::references_of(shape.text))
        else {
            continue;
        };
        if listed.iter().any(|id| others.contains(id))
            && listed.iter().any(|id| bodies.contains(id))
        {
            let kept =
                listed.iter().filter(|id| !others.contains(id)).map(|id| format!("#{}", id.0));
            let shorter = format!("({})", Vec::from_iter(kept).join(","));
            let start = shape.start + (list.as_ptr().addr() - shape.text.as_ptr().addr());
            let place = content.to_mut()[start..][..list.len()].iter_mut();
            place
                .zip(shorter.bytes().chain(std::iter::repeat(b' ')))
                .for_each(|(old, new)| *old = new);
        }
    }
    content
}

/// Whether an element should be drawn. One whose shape cannot even be found should.
pub(crate) fn has_body(element: LocalId, decoder: &mut EntityDecoder<'_>) -> bool {
    let mut bodies = || {
        let Some(shape) = decoder.decode_by_id(element.0).ok()?.get_ref(REPRESENTATION) else {
            return Some(false);
        };
        let representations = decoder.decode_by_id(shape).ok()?.get_refs(REPRESENTATIONS)?;
        Some(representations.into_iter().any(|id| is_body(id, decoder).unwrap_or(true)))
    };
    bodies().unwrap_or(true)
}

/// One of mapped items is judged by what the first of them maps.
fn is_body(mut representation: u32, decoder: &mut EntityDecoder<'_>) -> Option<bool> {
    for _ in 0..MOST_MAPS {
        let own = decoder.decode_by_id(representation).ok()?;
        let [identifier, kind] =
            [IDENTIFIER, TYPE].map(|at| own.get_string(at).unwrap_or_default());
        if NO_SOLIDS.iter().any(|other| other.eq_ignore_ascii_case(identifier))
            || FLAT_TYPES.iter().any(|flat| kind.starts_with(flat))
        {
            return Some(false);
        }
        if kind != "MappedRepresentation" {
            break;
        }
        let source = decoder.decode_by_id(*own.get_refs(ITEMS)?.first()?).ok()?.get_ref(0)?;
        representation = decoder.decode_by_id(source).ok()?.get_ref(1)?;
    }
    Some(true)
}
