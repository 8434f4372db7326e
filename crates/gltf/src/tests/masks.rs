use std::f64::consts::FRAC_PI_2;
use std::io::ErrorKind;

use pick_scene::{Limits, Model};
use serde_json::{Value, json};

use super::file::{File, SQUARE, data_uri};
use super::{hit_at, scene_of};
use crate::read;

/// Two by two: only the top left texel is solid, and the top right is nearly.
const ALPHAS: [u8; 4] = [255, 120, 0, 0];

fn png(
    color: png::ColorType,
    pixels: &[u8],
    set_up: impl FnOnce(&mut png::Encoder<'_, &mut Vec<u8>>),
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(color);
    set_up(&mut encoder);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

fn rgba() -> Vec<u8> {
    ALPHAS.map(|alpha| [9, 9, 9, alpha]).concat()
}

pub(super) fn images() -> [Vec<u8>; 4] {
    let mut webp = Vec::new();
    image_webp::WebPEncoder::new(&mut webp)
        .encode(&rgba(), 2, 2, image_webp::ColorType::Rgba8)
        .unwrap();
    let with_palette = png(png::ColorType::Indexed, &[0, 1, 2, 3], |encoder| {
        encoder.set_palette(vec![0; 12]);
        encoder.set_trns(ALPHAS.to_vec());
    });
    let deep = ALPHAS.map(|alpha| [9, 9, alpha, alpha]).concat();
    let deep = png(png::ColorType::GrayscaleAlpha, &deep, |encoder| {
        encoder.set_depth(png::BitDepth::Sixteen)
    });
    [png(png::ColorType::Rgba, &rgba(), |_| {}), with_palette, deep, webp]
}

/// The unit square, upright under an image.
pub(super) fn card(image: &[u8]) -> File {
    let mut file = File::square();
    file.primitive()["attributes"]["TEXCOORD_0"] =
        file.floats(&SQUARE.map(|[x, y, _]| [x, 1.0 - y])).into();
    file.primitive()["material"] = 0.into();
    file.json["materials"] =
        json!([{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    file.json["textures"] = json!([{"source": 0, "sampler": 0}]);
    file.json["samplers"] = json!([{"magFilter": 9728}]);
    file.json["images"] = json!([{"bufferView": file.view(image)}]);
    file
}

/// The middles of its quarters, row after row from the top: `#` where it is solid.
fn quarters(model: Model) -> String {
    let scene = scene_of(model);
    let places = [[0.25, 0.75], [0.75, 0.76], [0.25, 0.24], [0.75, 0.25]];
    places.iter().map(|&at| if hit_at(&scene, at).is_some() { '#' } else { '.' }).collect()
}

fn edited(edits: &[(&str, Value)]) -> File {
    let mut file = card(&images()[0]);
    for (pointer, value) in edits {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        file.json.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    file
}

#[test]
fn png_and_webp_cut_holes_with_v_from_the_top() {
    for image in images() {
        assert_eq!(quarters(card(&image).model()), "#...");
    }
    for opaque in [png(png::ColorType::Rgb, &[0; 12], |_| {}), vec![0xff, 0xd8, 0xff]] {
        let model = card(&opaque).model();
        assert!(model.warnings().is_empty() && !model.instances()[0].mesh().is_masked());
    }
}

#[test]
fn alpha_is_texel_times_factor_times_vertex_colour_from_the_cutoff_up() {
    const CUTOFF: &str = "/materials/0/alphaCutoff";
    let factor =
        |alpha: f64| ("/materials/0/pbrMetallicRoughness/baseColorFactor", json!([1, 1, 1, alpha]));
    assert_eq!(quarters(edited(&[(CUTOFF, json!(0.47))]).model()), "##..");
    assert_eq!(quarters(edited(&[(CUTOFF, json!(0.3)), factor(0.3)]).model()), "#...");
    assert_eq!(quarters(edited(&[(CUTOFF, json!(0))]).model()), "####");
    assert_eq!(edited(&[factor(0.49)]).model().triangle_count(), 0);
    assert_eq!(quarters(edited(&[("/materials/0/alphaMode", json!("BLEND"))]).model()), "####");

    let mut file = edited(&[("/materials/0/pbrMetallicRoughness", json!({}))]);
    file.primitive()["attributes"]["COLOR_0"] =
        file.floats(&SQUARE.map(|[x, ..]| [1.0, 1.0, 1.0, x])).into();
    assert_eq!(quarters(file.model()), ".#.#");
}

#[test]
fn the_set_the_transform_the_wrap_and_the_filter_are_honoured() {
    let transform = |own: Value| {
        (
            "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions",
            json!({"KHR_texture_transform": own}),
        )
    };
    let wrap = |code: u32| ("/samplers/0/wrapS", json!(code));
    let left = || transform(json!({"offset": [-1, 0]}));
    assert_eq!(
        [10497, 33071, 33648].map(|code| quarters(edited(&[left(), wrap(code)]).model())),
        ["#...", "##..", ".#.."]
    );
    // u becomes v, and v becomes 1 − u.
    assert_eq!(
        quarters(edited(&[transform(json!({"rotation": FRAC_PI_2, "offset": [0, 1]}))]).model()),
        ".#.."
    );
    assert_eq!(quarters(edited(&[transform(json!({"scale": [0.5, 1]}))]).model()), "##..");

    let mut file =
        edited(&[("/materials/0/pbrMetallicRoughness/baseColorTexture/texCoord", json!(1))]);
    file.primitive()["attributes"]["TEXCOORD_1"] =
        file.floats(&SQUARE.map(|[x, y, _]| [x, y])).into();
    assert_eq!(quarters(file.model()), "..#.");

    // Between the top texels the blend falls to a half at 94 % of the way.
    let scene = scene_of(edited(&[("/samplers/0/magFilter", json!(9729))]).model());
    assert_eq!([0.71, 0.73].map(|x| hit_at(&scene, [x, 0.75]).is_some()), [true, false]);
}

#[test]
fn a_hole_does_not_end_the_ray_in_its_own_mesh() {
    let mut file = card(&images()[0]);
    let mut behind = file.primitive().clone();
    behind["attributes"] = json!({"POSITION": file.floats(&SQUARE.map(|[x, y, _]| [x, y, -1.0])), "TEXCOORD_0": file.floats(&[[0.25; 2]; 4])});
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(behind);
    assert_eq!(file.model().instances().len(), 1);
    let scene = scene_of(file.model());
    let [solid, clear] = [[0.125, 0.75], [0.75, 0.25]].map(|at| hit_at(&scene, at).unwrap());
    assert_eq!([solid.point.z, clear.point.z], [0.0, -1.0]);
    assert_eq!(
        [solid, clear].map(|hit| scene.texture_coordinates(&hit).unwrap().to_array()),
        [[0.125, 0.25], [0.25; 2]]
    );
}

#[test]
fn an_image_that_cannot_be_read_leaves_its_surface_solid_and_no_other_is_fetched() {
    let mut huge = Vec::new();
    let mut encoder = png::Encoder::new(&mut huge, 60_000, 60_000);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 9]).unwrap();
    let chunk =
        |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let (flags, frame) =
        ([0x12, 0, 0, 0, 1, 0, 0, 1, 0, 0], [&[0; 16], &images()[3][12..]].concat());
    let chunks = [chunk(b"VP8X", &flags), chunk(b"ANIM", &[0; 6]), chunk(b"ANMF", &frame)];
    let animated = chunk(b"RIFF", &[b"WEBP".to_vec(), chunks.concat()].concat());
    let resolver = |path: &str| {
        if path == "gone.png" {
            Err(ErrorKind::NotFound.into())
        } else {
            panic!("asked for {path}")
        }
    };
    for (uri, word) in [
        ("gone.png".to_owned(), "gone.png"),
        (data_uri(&images()[0][..50]), "damaged"),
        (data_uri(b"\xabKTX 20"), "no PNG"),
        (data_uri(&huge), "inflated_bytes"),
        (data_uri(&animated), "animated"),
    ] {
        let file = edited(&[("/images", json!([{"uri": uri}, {"uri": "normals.png"}]))]);
        let model = read(&file.glb(), &resolver, &Limits::default()).unwrap();
        assert!(model.warnings()[0].message.contains(word), "{:?}", model.warnings());
        assert_eq!(quarters(model), "####");
    }
}
