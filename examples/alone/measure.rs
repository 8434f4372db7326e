//! Measures a picked face and its item with no GPU: `cargo run --example measure_alone`.
//!
//! Needs: pick-core pick-cpu pick-measure pick-scene
#![expect(clippy::print_stdout, reason = "an example")]

use pick_core::{ObjectId, Ray};
use pick_measure::{Measure, NoAnswer, Ruler};
use pick_scene::{Filter, Mesh, Object, Scene};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 3.0, 0.0], [0.0, 0.0, 2.0]];
    let tetrahedron = Mesh::triangles(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
    let mut scene = Scene::new();
    scene.add_object(ObjectId(1), Object::new(tetrahedron))?;

    let at_base = Ray::new([1.0, 1.0, -5.0], [0.0, 0.0, 1.0])?;
    let base = pick_cpu::cast(&scene, &at_base, &Filter::default()).ok_or("no face")?;

    let ruler = Ruler::new(&scene);
    let area = ruler.measure(Measure::Area, [&base])?;
    let volume = ruler.measure(Measure::Volume, [&base])?;
    println!(
        "{:.3} inside {:?}, and {:.3} around {}",
        area.value, area.lines, volume.value, volume.center
    );
    assert!((area.value - 6.0).abs() < 1e-12 && (volume.value - 4.0).abs() < 1e-12);

    // A measure that has no value says why.
    assert_eq!(ruler.measure(Measure::Radius, [&base]), Err(NoAnswer::NotRound));
    Ok(())
}
