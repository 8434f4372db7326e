//! A model thousands of kilometres from the origin must look as it does at the origin.

use std::path::Path;

use anyhow::{Result, ensure};
use snappick::fragments::{Compression, ItemInfo, LocalId, Material, Shell, Writer};
use snappick::glam::{DAffine3, DVec2, DVec3, Vec3};

use super::display::{Display, Screenshot};
use super::window::Window;

/// Here f32 has steps of 0.5 m, ten times the model's size.
const FAR: DVec3 = DVec3::new(4_500_000.123, 312.456, -1_200_000.789);
/// An edge may round to the other side of a pixel's centre.
const MOST_CHANGED_PX: usize = 10;

pub(super) fn run(display: &Display, binary: &Path) -> Result<()> {
    let near =
        tetrahedron_px(&mut open(display, binary, DVec3::ZERO)?, |pixels| pixels.len() > 50_000)?;
    open(display, binary, FAR)?.step("far from the origin", |window| {
        let changed = |far: &[DVec2]| {
            let [near, far] = [&near[..], far].map(|pixels| {
                pixels
                    .iter()
                    .map(|p| p.as_uvec2().to_array())
                    .collect::<std::collections::BTreeSet<_>>()
            });
            near.symmetric_difference(&far).count()
        };
        let far = tetrahedron_px(window, |far| changed(far) <= MOST_CHANGED_PX)?;
        ensure!(
            window.move_to(far[far.len() / 2])?["item"]["local_id"] == 1,
            "it is not picked where it is drawn"
        );
        Ok(format!("{} of {} pixels differ", changed(&far), near.len()))
    })
}

fn open<'a>(display: &'a Display, binary: &Path, place: DVec3) -> Result<Window<'a>> {
    let mut shell = Shell::new([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner * 0.05));
    for face in [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] {
        shell = shell.with_face(face);
    }
    let mut writer = Writer::new("tetrahedron");
    writer.add_item(LocalId(1), ItemInfo::default())?;
    let shape = writer.add_shell(shell)?;
    writer.add_instance(
        LocalId(1),
        shape,
        DAffine3::from_translation(place),
        Material::new([255, 0, 255, 255]),
    )?;
    let path = display.folder.join("tetrahedron.frag");
    std::fs::write(&path, writer.to_bytes(Compression::Zlib)?)?;

    let mut window = Window::open(display, binary, &["--engine=gpu", &path.to_string_lossy()])?;
    // The last test may have left the cursor where it would light the model.
    window.move_to(DVec2::new(220.0, 100.0))?;
    Ok(window)
}

/// The magenta pixels of the canvas, once they are as wanted.
fn tetrahedron_px(window: &mut Window<'_>, holds: impl Fn(&[DVec2]) -> bool) -> Result<Vec<DVec2>> {
    let viewport = *window.view()?.viewport();
    let size = viewport.size_px().as_uvec2();
    let magenta = |screen: &Screenshot| -> Vec<DVec2> {
        let all = (0..size.y).flat_map(|y| {
            (0..size.x).map(move |x| DVec2::new(x.into(), y.into()) + viewport.offset_px().ceil())
        });
        all.filter(|pixel| matches!(screen.at(*pixel), [100..=255, 0..=40, 100..=255])).collect()
    };
    Ok(magenta(&window.until_drawn("the tetrahedron", |screen| holds(&magenta(screen)))?))
}
