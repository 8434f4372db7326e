//! Debug images of the fixture and the pictures of the manual, against the committed ones.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use snappick::{Channel, Lod, Picker, Render};
use snappick_testkit::{LookAt, scenes};
use xtask::shell::{root, target_dir};

use crate::pictures::{self, SIZE};

/// Shades are rounded, so a driver may be one off, and a normal's code one more.
const SHADE_TOLERANCE: u8 = 2;
/// Rasterisers differ on pixels whose centre is on an outline.
const MAX_DIFFERING_SHARE: f64 = 0.002;

/// The view, the channel, and whether LOD is on.
const IMAGES: [(&str, Channel, bool); 8] = [
    ("overview", Channel::Id, false),
    ("overview", Channel::Depth, false),
    ("overview", Channel::Normal, false),
    ("overview", Channel::Id, true),
    ("section", Channel::Id, false),
    ("entrance", Channel::Edges, false),
    ("section", Channel::Edges, false),
    ("rebar", Channel::Normal, false),
];

pub(crate) fn run(bless: bool) -> Result<()> {
    let (scene, views, gpu) =
        (scenes::building(), scenes::building_views(), crate::adapter::gpu_picker()?);
    let mut failures = Vec::new();
    let mut compare = |golden: &Path, actual: &[u8], label: String| match check(
        golden,
        actual,
        &target_dir().join("golden"),
        &label,
    ) {
        Ok(count) => println!("{label:<28}{count} pixels differ"),
        Err(error) => {
            println!("{label:<28}{error:#}");
            failures.push(label);
        }
    };
    for (view_name, channel, lod) in IMAGES {
        let (_, camera) =
            views.iter().find(|(name, _)| *name == view_name).context("unknown view")?;
        let view = LookAt { size: SIZE.map(f64::from), ..camera.clone() }
            .view()
            .with_lod(lod.then(Lod::default));
        let name = format!("{view_name}-{}{}", channel.name(), if lod { "-lod" } else { "" });
        let golden = root().join(format!("fixtures/golden/{name}.png"));
        for (index, picker) in [gpu.clone(), Picker::cpu()].into_iter().enumerate() {
            let query = Render::new().with_edges(channel == Channel::Edges);
            let actual = picker.query_blocking(&scene, &view, &query)?.to_rgba(channel);
            if bless && index == 0 {
                write_png(&golden, &actual)?;
            }
            compare(&golden, &actual, format!("{name}-{}", picker.engine().name()));
        }
    }
    let manual = manual()?;
    for (name, actual) in pictures::all()? {
        ensure!(manual.contains(&format!("pictures/{name}.png")), "no page shows {name}.png");
        let golden = root().join(format!("docs/pictures/{name}.png"));
        if bless {
            write_png(&golden, &actual)?;
        }
        compare(&golden, &actual, name.to_owned());
    }
    ensure!(
        failures.is_empty(),
        "{} differ; if that is right, run `cargo xtask golden --bless`",
        failures.join(", ")
    );
    Ok(())
}

/// The text of the pages under docs/.
fn manual() -> Result<String> {
    let mut text = String::new();
    for entry in std::fs::read_dir(root().join("docs"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "md") {
            text += &std::fs::read_to_string(path)?;
        }
    }
    Ok(text)
}

/// How many pixels differ. With too many, the actual image and a diff are left in `failures`.
fn check(golden: &Path, actual: &[u8], failures: &Path, label: &str) -> Result<usize> {
    let expected = read_png(golden).with_context(|| format!("cannot read {}", golden.display()))?;
    ensure!(expected.len() == actual.len(), "the golden image has another size");
    let pairs = || expected.as_chunks::<4>().0.iter().zip(actual.as_chunks::<4>().0);
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| {
        a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > SHADE_TOLERANCE)
    };
    let count = pairs().filter(differs).count();
    if count as f64 > MAX_DIFFERING_SHARE * pairs().count() as f64 {
        let mark = |pair: (&[u8; 4], &[u8; 4])| {
            if differs(&pair) { [255, 0, 0, 255] } else { [pair.0[1], pair.0[1], pair.0[1], 64] }
        };
        let diff = failures.join(format!("{label}-diff.png"));
        write_png(&failures.join(format!("{label}.png")), actual)?;
        write_png(&diff, &pairs().flat_map(mark).collect::<Vec<u8>>())?;
        anyhow::bail!("{count} pixels differ; see {}", diff.display());
    }
    Ok(count)
}

fn read_png(path: &Path) -> Result<Vec<u8>> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path)?)).read_info()?;
    let mut rgba = vec![0; reader.output_buffer_size().context("the image is too large")?];
    reader.next_frame(&mut rgba)?;
    Ok(rgba)
}

fn write_png(path: &Path, rgba: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut encoder = png::Encoder::new(std::fs::File::create(path)?, SIZE[0], SIZE[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::High);
    Ok(encoder.write_header()?.write_image_data(rgba)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_or_different_golden_fails_and_leaves_a_diff() {
        let folder = tempfile::tempdir().unwrap();
        let (golden, grey) =
            (folder.path().join("golden.png"), vec![128; (SIZE[0] * SIZE[1] * 4) as usize]);
        assert!(check(&golden, &grey, folder.path(), "a").is_err());
        write_png(&golden, &grey).unwrap();
        assert_eq!(check(&golden, &grey, folder.path(), "a").unwrap(), 0);

        let mut spotted = grey.clone();
        spotted[..4000].fill(0);
        assert!(
            check(&golden, &spotted, folder.path(), "a")
                .unwrap_err()
                .to_string()
                .starts_with("1000 pixels")
        );
        assert_eq!(read_png(&folder.path().join("a-diff.png")).unwrap()[..4], [255, 0, 0, 255]);
    }
}
