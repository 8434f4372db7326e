//! The region search. The first two tests hold the vectors that CesiumJS pins for `Scene.snap`.

use glam::{DVec2, DVec3};
use pick_core::{Camera, View, Viewport};
use pick_snap::region::{Region, Sample, Winner, search};

/// An offset from the cursor, and what is drawn there.
type Drawn = ([i32; 2], Sample);

const fn surface(x: i32, y: i32, depth: f64) -> Drawn {
    ([x, y], Sample { depth, is_edge: false })
}

const fn edge(x: i32, y: i32, depth: f64) -> Drawn {
    ([x, y], Sample { depth, is_edge: true })
}

/// At the origin, looking down −Z with 150°.
fn perspective(viewport: impl Into<Viewport>) -> View {
    let camera = Camera::perspective([0.0; 3], DVec3::NEG_Z, DVec3::Y, 150_f64.to_radians());
    View::new(camera, viewport).expect("a usable camera")
}

fn winner(view: &View, cursor: [f64; 2], size_px: [u32; 2], drawn: &[Drawn]) -> Option<Winner> {
    let region = Region::centered(cursor, size_px);
    search(view, cursor, &region, |texel| {
        let offset = (region.cursor_at(texel) - DVec2::from(cursor)).round().as_ivec2();
        drawn.iter().find(|(at, _)| *at == offset.to_array()).map(|(_, sample)| *sample)
    })
}

/// Which of `drawn` wins around the middle of a view.
fn chosen(view: &View, drawn: &[Drawn]) -> Option<Drawn> {
    let winner = winner(view, [400.0, 300.0], [25, 25], drawn)?;
    Some(((winner.screen_px - DVec2::new(400.0, 300.0)).as_ivec2().into(), winner.sample))
}

#[test]
fn selection_vectors() {
    let view = perspective([800.0, 600.0]);
    // A pixel holds one hit, so where a vector has two at the cursor, the second is beside it.
    let vectors: [(&[Drawn], usize); 10] = [
        (&[surface(1, 2, 10.0)], 0),
        (&[surface(0, 0, 10.0), edge(4, 0, 10.0)], 1),
        (&[edge(5, 0, 10.0), edge(1, 1, 10.0)], 1),
        (&[surface(3, 3, 5.0), surface(0, 1, 10.0)], 1),
        (&[surface(1, 0, 13.7), edge(0, 0, 655.0)], 0),
        (&[surface(0, 0, 10.0), edge(2, 0, 10.5)], 1),
        (&[surface(0, 0, 10.0), edge(3, 0, 10.0)], 1),
        (&[surface(10, 0, 5.0), edge(0, 0, 100.0)], 1),
        (&[edge(0, 0, 500.0), surface(2, 2, 12.0), surface(1, 0, 10.0)], 2),
        (&[edge(0, 2, 800.0), edge(1, 0, 400.0)], 1),
    ];
    for (drawn, expected) in vectors {
        assert_eq!(chosen(&view, drawn), Some(drawn[expected]), "{drawn:?}");
    }
    assert_eq!(chosen(&view, &[]), None);
}

#[test]
fn unprojection_vectors() {
    let view = perspective([800.0, 600.0]);
    let at = |cursor: [f64; 2], drawn: Drawn| winner(&view, cursor, [25, 25], &[drawn]);
    let on_axis = at([400.0, 300.0], surface(0, 0, 100.0)).unwrap();
    assert!(on_axis.point.distance(DVec3::new(0.0, 0.0, -100.0)) < 1e-10);
    let sixty_degrees = view.project([3_f64.sqrt(), 0.0, -1.0]).unwrap();
    let slanted = at(sixty_degrees.into(), surface(0, 0, 100.0)).unwrap();
    assert!((slanted.point.length() - 200.0).abs() < 1e-10);
    assert_eq!(at([100.0, 200.0], edge(3, -2, 5.0)).unwrap().screen_px, [103.0, 198.0].into());
    assert_eq!(at([100.0, 200.0], surface(0, 0, -1.0)), None);
    assert_eq!(at([100.0, 200.0], surface(0, 0, f64::NAN)), None);
}

#[test]
fn the_gate_includes_its_limits() {
    let view = perspective([800.0, 600.0]);
    let edge_wins = |drawn: [Drawn; 2]| chosen(&view, &drawn) == Some(drawn[1]);
    assert!(edge_wins([surface(3, 0, 10.0), edge(0, 0, 11.0)]));
    assert!(!edge_wins([surface(3, 0, 10.0), edge(0, 0, 11.01)]));
    assert!(edge_wins([surface(3, 1, 10.0), edge(0, 0, 11.01)]));
}

#[test]
fn ties_go_right_down_left_up() {
    let view = perspective([800.0, 600.0]);
    let ring = [edge(1, 0, 9.0), edge(0, 1, 8.0), edge(-1, 0, 7.0), edge(0, -1, 6.0)];
    for first in 0..4 {
        assert_eq!(chosen(&view, &ring[first..]), Some(ring[first]));
    }
}

#[test]
fn an_even_size_does_not_wrap_and_a_fraction_is_kept() {
    let view = perspective([800.0, 600.0]);
    let at = |drawn: Drawn| Some(winner(&view, [100.25, 200.75], [4, 2], &[drawn])?.screen_px);
    assert_eq!(at(edge(-2, 1, 5.0)), Some([98.25, 201.75].into()));
    assert_eq!(at(edge(2, -1, 5.0)), Some([102.25, 199.75].into()));
    assert_eq!([at(edge(3, 0, 5.0)), at(edge(0, 2, 5.0))], [None; 2]);
}

#[test]
fn physical_pixels_are_not_taken_for_logical_ones() {
    let view = perspective(Viewport::new(800.0, 600.0).with_scale_factor(2.0));
    let region = Region::of_framebuffer(&view, [100.0, 200.0], [10, 6]);
    assert_eq!((region.first_physical_px(), region.size()), ([190, 394], [20, 12]));
    let found = search(&view, [100.0, 200.0], &region, |texel| {
        (texel == [18, 6]).then_some(Sample { depth: 5.0, is_edge: true })
    });
    assert_eq!(found.unwrap().point, view.unproject([104.25, 200.25], 5.0));
}

#[test]
fn an_orthographic_gate_does_not_depend_on_where_the_eye_is() {
    let camera = Camera::orthographic([0.0; 3], DVec3::NEG_Z, DVec3::Y, 20.0);
    let view = View::new(camera, [800.0, 600.0]).unwrap();
    for depth in [-50.0, 0.0, 5000.0] {
        let [near, far] =
            [1.0, 3.0].map(|behind| [surface(0, 0, depth), edge(5, 0, depth + behind)]);
        assert_eq!([chosen(&view, &near), chosen(&view, &far)], [Some(near[1]), Some(far[0])]);
    }
}

#[test]
fn nothing_outside_the_viewport_wins() {
    let view = perspective(Viewport::new(800.0, 600.0).with_offset([50.0, 0.0]));
    let found = winner(
        &view,
        [52.5, 1.5],
        [25, 25],
        &[edge(-3, 0, 5.0), edge(0, -2, 5.0), edge(9, 0, 5.0)],
    );
    assert_eq!(found.unwrap().screen_px, [61.5, 1.5].into());
    let region = Region::of_framebuffer(&view, [52.5, 1.5], [25, 25]);
    assert_eq!((region.first_physical_px(), region.size()), ([50, 0], [15, 14]));
}
