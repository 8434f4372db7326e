//! Where a line from the request's anchor touches a circle or arc. An anchor outside its plane is
//! projected into that.

use super::spokes::{self, Spokes};
use crate::SnapMode;
use crate::answer::Answer;
use crate::search::Search;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    let anchor = search.request.anchor?;
    spokes::nearest(search, SnapMode::Tangent, |arc| {
        let (towards, distance) =
            (anchor - arc.center).reject_from_normalized(arc.normal).normalize_and_length();
        // The spoke is square to the tangent, so it is one side of a right-angled triangle.
        let cosine = arc.radius / distance;
        if cosine >= 1.0 {
            return Spokes::new();
        }
        let aside = arc.normal.cross(towards) * (1.0 - cosine * cosine).sqrt();
        Spokes::from_slice(&[towards * cosine + aside, towards * cosine - aside])
    })
}
