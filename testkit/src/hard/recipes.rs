//! What each hard scene holds, and from where it is seen.

use snappick::glam::DVec3;

use super::glb::{File, Node};
use super::parts::{Part, ROOMS};
use crate::{LookAt, Random};

pub(super) struct Recipe {
    pub(super) file: File,
    pub(super) camera: LookAt,
    /// The least and greatest cursor.
    pub(super) area_px: [[f64; 2]; 2],
}

/// The share of a scene's full size.
#[derive(Clone, Copy)]
pub(super) struct Size(pub(super) f64);

impl Size {
    fn of(self, full_count: u32) -> u32 {
        (self.0 * f64::from(full_count)).round().max(1.0) as u32
    }

    /// For one of two counts that multiply.
    fn root_of(self, full_count: u32) -> u32 {
        Self(self.0.sqrt()).of(full_count)
    }
}

fn over_the_ground() -> LookAt {
    LookAt::new([0.0, 25.0, 45.0], DVec3::ZERO)
}

pub(super) fn buried(_: &mut Random, size: Size) -> Recipe {
    let ground = Part::ground(size.of(2_000_000), |x, z| (x / 5.0).sin() * (z / 7.0).cos());
    let basement = Part::storey(size.root_of(ROOMS))
        .moved(|vertex| (vertex - DVec3::new(30.0, 5.0, 20.0)) * DVec3::new(0.8, 1.0, 1.2));
    Recipe {
        file: File::of([ground, basement]),
        camera: LookAt::new([0.0, 100.0, 180.0], DVec3::ZERO),
        area_px: [[600.0, 345.0], [680.0, 372.0]],
    }
}

pub(super) fn rough_scan(random: &mut Random, size: Size) -> Recipe {
    Recipe {
        file: File::of([Part::scan(random, size.of(5_000_000), 0.5)]),
        camera: over_the_ground(),
        area_px: [[440.0, 280.0], [840.0, 480.0]],
    }
}

pub(super) fn forest(random: &mut Random, size: Size) -> Recipe {
    let crown = DVec3::Y * 4.0;
    let leaves = Part::soup((0..size.root_of(5_000)).map(|_| {
        let centre = crown + random.normal_point();
        [(); 3].map(|()| centre + 0.06 * random.normal_point())
    }));
    let tree = |_| Node {
        scale: DVec3::ONE.with_y(random.between(0.7, 1.4)),
        ..Node::at(0, random.point(25.0).with_y(0.0))
    };
    let nodes = (0..size.root_of(200)).map(tree).collect();
    Recipe {
        file: File { meshes: vec![leaves], nodes, two_sided: true },
        camera: LookAt::new([0.0, 6.0, 45.0], crown),
        area_px: [[340.0, 320.0], [940.0, 400.0]],
    }
}

pub(super) fn far_tower(_: &mut Random, size: Size) -> Recipe {
    let slab = Part::cuboid([0.0; 3], [60.0, 0.2, 40.0]);
    let storey: Part = [slab, Part::storey(size.root_of(ROOMS))].into_iter().collect();
    let (storeys, rise) = (size.root_of(50), DVec3::Y * 3.0);
    let at_level = |level: u32| storey.clone().moved(|vertex| vertex + rise * f64::from(level));
    let middle = DVec3::new(30.0, 0.0, 20.0) + rise * f64::from(storeys) / 2.0;
    Recipe {
        file: File::of([(0..storeys).map(at_level).collect()]),
        camera: LookAt::new([2200.0, 1500.0, 2800.0], middle),
        area_px: [[634.0, 350.0], [646.0, 370.0]],
    }
}

pub(super) fn cut_scan(random: &mut Random, size: Size) -> Recipe {
    Recipe {
        file: File::of([Part::scan(random, size.of(2_000_000), 0.1)]),
        camera: LookAt { clip_planes: vec![[0.0, -1.0, 0.0, 0.3]], ..over_the_ground() },
        area_px: [[340.0, 240.0], [940.0, 520.0]],
    }
}

pub(super) fn slivers(random: &mut Random, size: Size) -> Recipe {
    let sliver = [[-20.0, -5.0, -20.0], [20.0, 5.0, 20.0], [20.01, 5.0, 19.99]].map(DVec3::from);
    let bundle = Part::soup((0..size.of(100_000)).map(|_| {
        let shift = random.point(5.0) * DVec3::new(1.0, 0.2, 1.0);
        sliver.map(|corner| corner + shift)
    }));
    Recipe {
        file: File { two_sided: true, ..File::of([bundle]) },
        camera: over_the_ground(),
        area_px: [[560.0, 300.0], [720.0, 420.0]],
    }
}

pub(super) fn duplicates(_: &mut Random, size: Size) -> Recipe {
    let nodes = vec![Node::at(0, DVec3::ZERO); size.of(2_000) as usize];
    Recipe {
        file: File { nodes, ..File::of([Part::cuboid([-1.0; 3], [2.0; 3])]) },
        camera: LookAt::new([45.0, 35.0, 60.0], DVec3::ZERO),
        area_px: [[646.0, 362.0], [654.0, 370.0]],
    }
}

/// Layers of level and upright bars, and a tie through the wall wherever two of them cross.
pub(super) fn cage(_: &mut Random, size: Size) -> Recipe {
    const BAR_METRES: f64 = 0.016;
    let (columns, rows, layers) = (size.root_of(120), size.root_of(60), size.root_of(8));
    let pitch = DVec3::new(0.1, 0.1, 0.15);
    let extent = pitch * DVec3::new(columns.into(), rows.into(), layers.into());
    let bars = DVec3::AXES.map(|axis| Part::bar([0.0; 3], axis * extent, BAR_METRES / 2.0, 6));
    // For each direction: how many there are along each axis, and the shift that clears the others.
    let families = [
        ([1, rows, layers], DVec3::ZERO),
        ([columns, 1, layers], DVec3::Z),
        ([columns, rows, 1], DVec3::X + DVec3::Y),
    ];
    let mut nodes = Vec::new();
    for (mesh, ([nx, ny, nz], shift)) in families.into_iter().enumerate() {
        nodes.extend((0..nx * ny * nz).map(|i| {
            let place = [i / (ny * nz), i / nz % ny, i % nz].map(f64::from);
            Node::at(mesh, pitch * DVec3::from(place) + BAR_METRES * shift)
        }));
    }
    Recipe {
        file: File { nodes, ..File::of(bars) },
        camera: LookAt::new([70.0, 35.0, 90.0], extent / 2.0),
        area_px: [[625.0, 350.0], [655.0, 370.0]],
    }
}
