//! Each measure on shapes whose size is known, however they stand, and the reasons for none.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use snappick::Measure::*;
use snappick::glam::{DAffine3, DVec3, Vec3};
use snappick::*;
use snappick_testkit::scenes::{self, cuboid, front_ortho, model, plate, prism, scene_of, soup};
use snappick_testkit::solids::{
    Triangles, ball, column, inside_out, lathe, pipe, shifted, upright,
};
use snappick_testkit::{LookAt, Random};

use crate::{Site, assert_close, assert_near, item};

impl Site {
    fn ruler(&self) -> Ruler {
        Ruler::new(&self.scene).with_view(&self.view).with_up(self.along(DVec3::Y))
    }

    /// Of what is picked at some points.
    #[track_caller]
    pub(crate) fn measure(
        &self,
        measure: Measure,
        points: &[[f64; 3]],
    ) -> Result<Measurement, NoAnswer> {
        self.ruler()
            .measure(measure, points.iter().map(|&point| Spot::from(&self.pick(point).unwrap())))
    }

    #[track_caller]
    pub(crate) fn value(&self, measure: Measure, points: &[[f64; 3]]) -> f64 {
        self.measure(measure, points).unwrap().value
    }

    #[track_caller]
    fn edge(&self, point: [f64; 3]) -> SnapHit {
        self.snap(&self.aim(point, SnapMode::Edge)).unwrap()
    }
}

fn from_above() -> LookAt {
    LookAt::new([2.0, 5.0, 9.0], [0.0; 3])
}

/// 4 × 4 × 0.25, with a hole of 1 × 1 beside its middle. It is four bars in one mesh.
fn plate_with_hole() -> Triangles {
    let bar = |[x0, y0, x1, y1]: [f32; 4]| cuboid([x0, y0, -0.25], [x1, y1, 0.0]);
    [[-2.0, -2.0, 2.0, 0.0], [-2.0, 1.0, 2.0, 2.0], [-2.0, 0.0, 0.0, 1.0], [1.0, 0.0, 2.0, 1.0]]
        .map(bar)
        .concat()
}

#[test]
fn a_round_thing_has_its_true_radius_wherever_a_facet_is_met() {
    let items = [upright(&column(12, 0.225, [0.0, 2.0])), shifted(&ball(16, 0.8), [3.0, 0.0, 0.0])];
    for site in Site::each(&items, &from_above()) {
        for x in [0.0, 0.05, 0.13] {
            let across = site.measure(Diameter, &[[x, 1.0, 0.2]]).unwrap();
            assert_close(across.value, 0.45);
            assert_close(across.points[0].distance(across.points[1]), 0.45);
            assert_close(
                (across.center - site.at([0.0; 3])).cross(site.along(DVec3::Y)).length(),
                0.0,
            );
            assert_close(site.value(Thickness, &[[x, 1.0, 0.2]]), 0.45);
            assert_close(site.value(Radius, &[[3.0 + x, 0.3, 0.7]]), 0.8);
        }
        assert_eq!(site.measure(Radius, &[[0.0, 2.0, 0.0]]), Err(NoAnswer::NotRound));
        assert_close(
            site.ruler().measure(Radius, [&site.edge([0.0, 2.0, 0.22])]).unwrap().value,
            0.225,
        );
    }
}

#[test]
fn a_hit_gives_its_face() {
    let cone = lathe(24, &[[0.0, 0.0], [1.0, 0.0], [0.5, 1.0], [0.0, 1.0]]);
    let items = [
        upright(&pipe(24, [0.4, 0.5], [0.0, 2.0])),
        shifted(&upright(&cone), [3.0, 0.0, 0.0]),
        shifted(&ball(16, 0.8), [-3.0, 0.0, 0.0]),
    ];
    for site in Site::each(&items, &from_above()) {
        let face = |point: [f64; 3]| site.ruler().face(&site.pick(point).unwrap()).unwrap();
        let Face { surface: Surface::Cylinder { mut axis, radius, .. }, rings, .. } =
            face([0.0, 1.0, 0.5])
        else {
            panic!()
        };
        axis.sort_by_key(|end| end.distance(site.at([0.0; 3])) as u8);
        assert_near(axis[0], site.at([0.0; 3]));
        assert_near(axis[1], site.at([0.0, 2.0, 0.0]));
        assert_close(radius, 0.5);
        assert_eq!(Vec::from_iter(rings.iter().map(Vec::len)), [24, 24]);

        let Face { surface: Surface::Plane { normal, .. }, rings, .. } = face([0.45, 2.0, 0.0])
        else {
            panic!()
        };
        assert_near(normal, site.along(DVec3::Y));
        assert_close(rings[1][0].distance(site.at([0.0, 2.0, 0.0])), 0.4);

        let Surface::Cone { radii: [a, b], .. } = face([3.0, 0.5, 0.75]).surface else { panic!() };
        assert_near(DVec3::new(a.min(b), a.max(b), 0.0), [0.5, 1.0, 0.0]);
        let Surface::Sphere { center, .. } = face([-3.0, 0.3, 0.7]).surface else { panic!() };
        assert_near(center, site.at([-3.0, 0.0, 0.0]));
    }
}

#[test]
fn an_edge_an_arc_and_a_free_curve_have_their_whole_length() {
    let ellipse: Vec<[f32; 2]> = (0..40_u8)
        .map(|i| (f32::from(i) / 40.0 * TAU as f32).sin_cos())
        .map(|(s, c)| [c - 3.0, 0.5 * s])
        .collect();
    let rim: f64 = (0..40)
        .map(|i| f64::from(glam::Vec2::from(ellipse[i]).distance(ellipse[(i + 1) % 40].into())))
        .sum();
    let items = [
        cuboid([2.0, 0.0, -1.0], [4.0, 3.0, 0.0]),
        column(24, 1.0, [-1.0, 0.0]),
        prism(&ellipse, [-1.0, 0.0]),
    ];
    for site in Site::each(&items, &front_ortho()) {
        let length = |points: &[[f64; 3]]| {
            site.ruler()
                .measure(Length, points.iter().map(|&p| Spot::from(&site.edge(p))))
                .unwrap()
                .value
        };
        assert_close(length(&[[2.0, 1.0, 0.0]]), 3.0);
        assert_close(length(&[[2.0, 1.0, 0.0], [3.0, 3.0, 0.0], [2.0, 2.0, 0.0]]), 5.0);
        assert_close(length(&[[0.6, 0.8, 0.0]]), TAU);
        assert_close(length(&[[-3.0, 0.5, 0.0]]), rim);
        assert_eq!(site.measure(Length, &[[3.0, 1.0, 0.0]]), Err(NoAnswer::NoEdge));
    }
    let cut = LookAt { clip_planes: vec![[0.0, 1.0, 0.0, -0.5]], ..front_ortho() };
    for site in Site::each(&items, &cut) {
        let Curve::Arc(arc) = site.ruler().curve(&site.edge([0.0, 1.0, 0.0])).unwrap() else {
            panic!()
        };
        assert_close(arc.span_radians, 2.0 * PI / 3.0);
        assert_near(arc.point_at(PI / 3.0), site.at([0.0, 1.0, 0.0]));
        assert_close(
            site.ruler().measure(Length, [&site.edge([2.0, 1.0, 0.0])]).unwrap().value,
            2.5,
        );
    }
}

#[test]
fn angles_are_between_faces_edges_or_points_and_slopes_from_level() {
    let rise = 2.0 * 15_f32.to_radians().tan();
    let roof = prism(&[[-2.0, 0.0], [2.0, 0.0], [0.0, rise]], [-2.0, 0.0]);
    let [left, right] = [-1.0, 1.0].map(|x| [x, f64::from(rise) / 2.0, -1.0]);
    for site in Site::each(&[roof], &from_above()) {
        assert_close(site.value(Angle, &[left, right]), 30.0);
        assert_close(site.value(Angle, &[left, [0.0, 0.2, 0.0]]), 90.0);
        assert_close(site.value(Slope, &[right]), 15.0);
        assert_close(site.value(Slope, &[[0.0, 0.2, 0.0]]), 90.0);
        assert!(
            matches!(site.measure(Gap, &[left, right]), Err(NoAnswer::NotParallel(degrees)) if degrees.round() == 30.0)
        );

        let [up, down] = [left, right].map(|[x, y, _]| site.edge([x, y, 0.0]));
        let ridge = site.ruler().measure(Angle, [&up, &down]).unwrap();
        assert_close(ridge.value, 150.0);
        assert_near(ridge.center, site.at([0.0, rise.into(), 0.0]));
        assert_close(site.ruler().measure(Slope, [&down]).unwrap().value, 15.0);
        let on_face = Spot::from(&site.pick(left).unwrap());
        assert_close(
            site.ruler().measure(Angle, [Spot::from(&down), on_face]).unwrap().value,
            30.0,
        );

        let [a, b, c] = [[1.0, 0.0, 0.0], [0.0; 3], [-1.0, 1.0, 0.0]].map(|point| site.at(point));
        assert_close(site.ruler().measure(Angle, [a, b, c]).unwrap().value, 135.0);
        assert_close(site.ruler().measure(Slope, [c, b]).unwrap().value, 45.0);
        assert_eq!(site.ruler().measure(Angle, [a, b, b]), Err(NoAnswer::SamePoint));
    }
}

#[test]
fn a_clearance_is_plumb_and_ends_on_a_true_surface() {
    let floor = cuboid([-4.0, -0.3, -3.0], [4.0, 0.0, 3.0]);
    let items = [
        floor.clone(),
        cuboid([-3.0, 2.5, -3.0], [-2.0, 2.9, 3.0]),
        shifted(&column(12, 0.5, [-3.0, 3.0]), [2.0, 2.0, 0.0]),
        floor,
    ];
    for site in Site::each(&items, &LookAt::new([0.0, 1.2, 9.0], [0.0; 3])) {
        let clear = site.measure(Clear, &[[-2.5, 0.0, 1.0]]).unwrap();
        assert_near(clear.points[0], site.at([-2.5, 0.0, 1.0]));
        assert_near(clear.points[1], site.at([-2.5, 2.5, 1.0]));
        assert_close(site.value(Clear, &[[-2.5, 2.5, 1.0]]), 2.5);
        assert_close(site.value(Gap, &[[0.0, 0.0, 1.0], [-2.5, 2.5, 0.0]]), 2.5);
        assert_close(site.value(Clear, &[[2.14, 0.0, 1.0]]), 2.0 - 0.48);
        assert_eq!(site.measure(Clear, &[[0.0, 0.0, 1.0]]), Err(NoAnswer::NothingThere));
        assert_eq!(site.measure(Gap, &[[0.0, 0.0, 1.0], [1.7, 1.6, 0.0]]), Err(NoAnswer::NotFlat));

        let floor = site.pick([-2.5, 0.0, 1.0]).unwrap();
        let both_sides = Filter::default().with_two_sided(true);
        for slant in [[0.0, 1.0, 0.0], [0.1, 1.0, 0.3]] {
            let ray = Ray::from_hit(&floor, site.along(slant)).unwrap();
            assert_eq!(cast(&site.scene, &ray, &both_sides).unwrap().target, item(1));
        }
    }
}

#[test]
fn the_cover_of_a_six_sided_bar_is_that_of_the_round_one() {
    let (mut builder, axis) = (ModelBuilder::new(), [[0.0, 0.0, -1.0], [0.0; 3]]);
    let bar = builder.add_item(LocalId(0), ItemInfo::default());
    let mesh = Arc::new(soup(&column(6, 0.006, [-1.0, 0.0])).with_tube_axis([axis], 0.006));
    builder
        .add_instance(
            bar,
            &mesh,
            DAffine3::from_translation([0.0, 0.031, 0.0].into()),
            Material::default(),
        )
        .unwrap();
    let mut scene = Scene::new();
    scene.add_model(builder.build());
    scene.add_model(model(&[cuboid([-1.0, -0.1, -1.0], [1.0, 0.0, 0.0])]));

    let down = |x: f64| {
        cast(&scene, &Ray::new([x, 1.0, -0.5], [0.0, -1.0, 0.0]).unwrap(), &Filter::default())
            .unwrap()
    };
    let ruler = Ruler::new(&scene);
    assert_close(1000.0 * ruler.measure(Cover, [&down(0.001), &down(0.5)]).unwrap().value, 25.0);
    assert_close(1000.0 * ruler.measure(Diameter, [&down(0.001)]).unwrap().value, 12.0);
    assert_eq!(
        (1e4 * ruler.measure(Least, [&down(0.001), &down(0.5)]).unwrap().value).round(),
        258.0,
        "of its facets"
    );
}

#[test]
fn a_thickness_goes_through_layers_that_touch_and_ends_at_a_cavity() {
    let layer = |back: f32, front: f32| cuboid([-1.0, -1.0, back], [1.0, 1.0, front]);
    let wall = [layer(-0.1, 0.0), layer(-0.3, -0.1), layer(-0.6, -0.4)].concat();
    let sheets =
        [plate([2.0, -1.0], [4.0, 1.0], 0.0), plate([2.0, -1.0], [4.0, 1.0], -1.0)].concat();
    let items =
        [wall, sheets, shifted(&upright(&pipe(12, [0.4, 0.5], [-1.0, 1.0])), [-3.0, 0.0, 0.0])];
    for site in Site::each(&items, &front_ortho()) {
        // The middle is on the diagonal of every face.
        for point in [[0.0; 3], [0.3, 0.1, 0.0]] {
            assert_close(site.value(Thickness, &[point]), 0.3);
        }
        assert_eq!(site.measure(Thickness, &[[3.0, 0.2, 0.0]]), Err(NoAnswer::Open));
        assert_close(site.value(Thickness, &[[-2.9, 0.0, 0.45]]), 0.1);
    }
}

#[test]
fn a_face_has_its_area_less_its_holes_and_a_polygon_its_own() {
    for site in Site::each(&[pipe(4, [1.0, 3.0], [-0.25, 0.0])], &front_ortho()) {
        let area = site.measure(Area, &[[1.5, 0.2, 0.0]]).unwrap();
        assert_close(area.value, 16.0);
        assert_near(area.center, site.at([0.0; 3]));
        assert_eq!(Vec::from_iter(area.lines.iter().map(Vec::len)), [5, 5]);
        assert_close(site.value(Perimeter, &[[1.5, 0.2, 0.0]]), 16.0 * 2_f64.sqrt());

        let of = |measure: Measure, corners: &[[f64; 3]]| {
            site.ruler().measure(measure, corners.iter().map(|&corner| site.at(corner)))
        };
        let ell = [[0.0, 0.0], [0.0, 2.0], [1.0, 2.0], [1.0, 1.0], [3.0, 1.0], [3.0, 0.0]]
            .map(|[x, y]| [x, y, 0.0]);
        assert_close(of(Area, &ell).unwrap().value, 4.0);
        assert_near(of(Area, &ell).unwrap().center, site.at([1.25, 0.75, 0.0]));
        assert_close(of(Perimeter, &ell).unwrap().value, 10.0);
        assert_close(of(Distance, &ell).unwrap().value, 7.0);
        assert_eq!(of(Area, &[ell[0], ell[2], ell[1], ell[3]]), Err(NoAnswer::Tangled));
        assert_eq!(of(Area, &[ell[0], ell[1], ell[2], [1.0, 0.0, 0.5]]), Err(NoAnswer::Warped));
        assert_eq!(of(Area, &ell[..2]), Err(NoAnswer::Count(Area, 2)));
    }
}

#[test]
fn a_closed_item_has_a_volume_however_its_file_gives_it() {
    let block = cuboid([0.0; 3], [1.0, 2.0, 3.0]);
    let mut tumbled = block.clone();
    tumbled.iter_mut().step_by(3).for_each(|corners| corners.swap(0, 1));
    let [a, b, c] = block[0];
    let with_t_junction = [&[[a, a.midpoint(b), c], [a.midpoint(b), b, c]], &block[1..]].concat();
    let mut cracked = block.clone();
    cracked[0][0].x += 2e-5;
    let cavity = inside_out(&cuboid([0.25; 3], [0.75; 3]));
    let hollow = [block.clone(), cavity].concat();
    for (name, triangles, volume) in [
        ("inside out", inside_out(&block), 6.0),
        ("wound both ways", tumbled, 6.0),
        ("with a T-junction", with_t_junction, 6.0),
        ("cracked", cracked, 6.0),
        ("twice", block.repeat(2), 6.0),
        ("with both sides", [block.clone(), inside_out(&block)].concat(), 6.0),
        ("hollow", hollow.clone(), 5.875),
        ("hollow and inside out", inside_out(&hollow), 5.875),
        (
            "beside one that is inside out",
            [block.clone(), inside_out(&shifted(&block, [5.0; 3]))].concat(),
            12.0,
        ),
        ("on an edge of another", [block.clone(), shifted(&block, [1.0, 2.0, 0.0])].concat(), 12.0),
        ("of bars that touch", plate_with_hole(), 3.75),
    ] {
        let measured = Ruler::new(&scene_of(&[triangles])).measure(Volume, [item(0)]);
        assert!(
            measured.as_ref().is_ok_and(|own| (own.value - volume).abs() < 1e-4),
            "{name}: {measured:?}"
        );
    }
    let sheet = plate([0.0; 2], [1.0; 2], 5.0);
    for open in [
        block[1..].to_vec(),
        sheet.clone(),
        [sheet.clone(), inside_out(&sheet)].concat(),
        [block, sheet].concat(),
    ] {
        assert_eq!(Ruler::new(&scene_of(&[open])).measure(Volume, [item(0)]), Err(NoAnswer::Open));
    }
}

#[test]
fn an_item_whose_skin_is_in_several_meshes_is_closed_by_all_of_them() {
    let (block, mut builder) = (cuboid([0.0; 3], [1.0, 2.0, 3.0]), ModelBuilder::new());
    let whole = builder.add_item(LocalId(0), ItemInfo::default());
    let mirror = DAffine3::from_scale([-1.0, 1.0, 1.0].into());
    for part in block.chunks(4) {
        builder.add_instance(whole, &Arc::new(soup(part)), mirror, Material::default()).unwrap();
    }
    let mut scene = Scene::new();
    scene.add_model(builder.build());
    let ruler = Ruler::new(&scene);
    let volume = ruler.measure(Volume, [item(0)]).unwrap();
    assert_close(volume.value, 6.0);
    assert_near(volume.center, [-0.5, 1.0, 1.5]);
    assert_close(ruler.measure(SurfaceArea, [item(0)]).unwrap().value, 22.0);
    assert_eq!(
        ruler.measure(Bounds, [item(0)]).unwrap().points,
        [[-1.0, 0.0, 0.0], [0.0, 2.0, 3.0]].map(DVec3::from)
    );
    assert_eq!(
        ruler.measure(Least, [Spot::from([-0.5, 1.0, 1.0]), item(0).into()]).unwrap().value,
        0.0
    );
}

#[test]
fn the_least_distance_is_zero_inside_and_heeds_what_is_hidden() {
    let items = [
        cuboid([0.0; 3], [4.0; 3]),
        cuboid([1.0; 3], [2.0; 3]),
        cuboid([4.0, 0.0, 0.0], [5.0; 3]),
        cuboid([8.0, 9.0, 0.0], [9.0, 10.0, 1.0]),
    ];
    let mut scene = scene_of(&items);
    let between =
        |a: u32, b: u32| Ruler::new(&scene).measure(Least, [item(a), item(b)]).unwrap().value;
    assert_eq!(
        [between(0, 1), between(1, 0), between(0, 2), between(1, 2), between(2, 3)],
        [0.0, 0.0, 0.0, 2.0, 5.0]
    );

    let from_point = |ruler: Ruler| ruler.measure(Least, [[6.0, 1.5, 1.5]]).map(|own| own.value);
    assert_eq!(from_point(Ruler::new(&scene)), Ok(1.0));
    let cut = front_ortho().view().with_clip_planes([Plane::new([-1.0, 0.0, 0.0], 3.0).unwrap()]);
    assert_eq!(from_point(Ruler::new(&scene).with_view(&cut.with_caps(true))), Ok(3.0));
    scene.set_visible(item(2), false).unwrap();
    assert_eq!(from_point(Ruler::new(&scene)), Ok(2.0));
    assert_eq!(Ruler::new(&scene).measure(Least, [item(0), item(2)]), Err(NoAnswer::NoItem));
    assert_eq!(from_point(Ruler::new(&Scene::new())), Err(NoAnswer::NothingThere));
    let beyond_f64 = [item(0).into(), Spot::from([1e200, 0.0, 0.0])];
    assert_eq!(Ruler::new(&scene).measure(Least, beyond_f64), Err(NoAnswer::NoPoint));
}

#[test]
fn items_that_only_the_rounding_of_f32_parts_touch() {
    let least = |gap: f32| {
        let items = [cuboid([0.0; 3], [4.0; 3]), cuboid([4.0 + gap, 1.0, 1.0], [9.0, 2.0, 2.0])];
        Ruler::new(&scene_of(&items)).measure(Least, [item(0), item(1)]).unwrap().value
    };
    let step = 4.0_f32.next_up() - 4.0;
    assert_eq!([least(step), least(4.0 * step)], [0.0, f64::from(4.0 * step)]);
}

#[test]
fn any_spots_give_a_finite_value_or_a_reason() {
    let (mut scene, random) = (scenes::building(), &mut Random(5));
    let corners = [[0.0, 9.0, 9.0], [3.0, 9.0, 9.0], [3.0, 9.0, 9.0]];
    scene.add_object(ObjectId(1), Object::new(Mesh::line_strip(&corners, 9.0).unwrap())).unwrap();
    scene.add_object(ObjectId(2), Object::new(Mesh::points(&corners, 9.0).unwrap())).unwrap();
    scene.add_object(ObjectId(3), Object::new(soup(&[corners.map(Vec3::from)]))).unwrap();
    let post = shifted(&column(24, 2.0, [0.0, 6.0]), [0.0, 3.0, 6.0]);
    scene.add_object(ObjectId(4), Object::new(soup(&post))).unwrap();
    let mut answered = vec![0; Measure::ALL.len()];
    for (_, camera) in scenes::building_views() {
        let view = camera.view().with_caps(true);
        let mut spots: Vec<Spot> = (1..6)
            .map(|id| ObjectId(id).into())
            .chain([DVec3::ZERO, DVec3::NAN, DVec3::splat(1e30)].map(Spot::from))
            .collect();
        for _ in 0..60 {
            let snap = Snap::at(random.cursor(camera.size))
                .with_modes([*random.pick(SnapMode::ALL), SnapMode::Face]);
            spots.extend(
                Picker::cpu()
                    .query_blocking(&scene, &view, &snap)
                    .unwrap()
                    .as_ref()
                    .map(Spot::from),
            );
        }
        let ruler = Ruler::new(&scene).with_view(&view);
        for (index, &measure) in Measure::ALL.iter().enumerate().cycle().take(3000) {
            let given: Vec<Spot> =
                (0..*random.pick(&[1, 2, 3])).map(|_| *random.pick(&spots)).collect();
            let Ok(own) = ruler.measure(measure, given.clone()) else { continue };
            let points = own.points.iter().chain(own.lines.iter().flatten()).chain([&own.center]);
            assert!(
                own.value >= 0.0
                    && own.value.is_finite()
                    && points.clone().all(|point| point.is_finite()),
                "{measure:?} of {given:?}: {own:?}"
            );
            answered[index] += 1;
        }
    }
    assert!(!answered.contains(&0), "{answered:?}");
}

#[test]
#[ignore = "needs the outside models of SNAPPICK_SHARED"]
fn the_round_columns_of_the_school_are_450_mm_across() {
    let (scene, mut count) = (scenes::load(&scenes::school_paths().unwrap()), 0);
    let ruler = Ruler::new(&scene);
    for (model, own) in scene.models() {
        let columns = own.items().filter(|(_, info)| {
            info.category == Some("IFCCOLUMN")
                && info.name.is_some_and(|name| name.contains("Round") && name.contains("450mm"))
        });
        for column in columns.map(|(local_id, _)| ItemId::new(model, local_id)) {
            let middle = ruler.measure(Bounds, [column]).unwrap().center;
            let ray = Ray::new(middle + DVec3::new(0.6, 0.0, 0.8), [-0.6, 0.0, -0.8]).unwrap();
            let side = cast(&scene, &ray, &Filter::default().include_items([column])).unwrap();
            assert_eq!(
                format!("{:.1}", 1000.0 * ruler.measure(Diameter, [&side]).unwrap().value),
                "450.0",
                "{column:?}"
            );
            count += 1;
        }
    }
    assert!(count > 0);
}
