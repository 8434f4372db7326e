//! Pictures of a pipe that clip planes cut.

use anyhow::Result;
use snappick::{ClipRule, Filter, Plane};

use super::Picture;
use super::canvas::ANSWER;
use super::subjects::Subject;

pub(super) fn all() -> Result<Vec<Picture>> {
    let planes = [Plane::new([0.0, -1.0, 0.0], 1.0)?, Plane::new([0.0, 0.0, -1.0], 0.0)?];
    let picture = |name: &'static str, planes: &[Plane], rule: ClipRule| {
        let Subject { scene, view } = Subject::pipe();
        let view =
            view.with_clip_planes(planes.iter().copied()).with_clip_rule(rule).with_caps(true);
        let caps = scene.caps(&view, &Filter::default());
        let mut canvas = Subject { scene, view }.canvas()?;
        for ring in caps.iter().flat_map(|cap| &cap.rings) {
            canvas.line(&[ring, &ring[..1]].concat(), ANSWER);
        }
        Ok((name, canvas.to_rgba()))
    };
    [
        picture("cap", &planes[..1], ClipRule::Any),
        picture("cut_by_any", &planes, ClipRule::Any),
        picture("cut_by_all", &planes, ClipRule::All),
    ]
    .into_iter()
    .collect()
}
