//! Whatever is done to a file's bytes, reading gives a model or one line.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;
use crate::write::deflate;
use crate::{is_frag, read_delta};

/// The small model, with a holed face and every kind of tube part added.
fn seed() -> Vec<u8> {
    let mut writer = small_model();
    let points = [[0, 0], [4, 0], [8, 0], [8, 8], [4, 5], [0, 8], [1, 1], [1, 2], [2, 2], [2, 1]];
    let shell = Shell::new(points.map(|[x, y]| [x as f32, y as f32, 0.0]));
    let line = TubePart::Polyline(vec![Vec3::Y, Vec3::ONE, Vec3::Z]);
    let shapes = [
        writer.add_shell(shell.with_face(0..6).with_hole(6..10)).unwrap(),
        writer.add_tube(0.02, vec![bend(1.0), line]).unwrap(),
    ];
    for shape in shapes {
        writer.add_instance(LocalId(WALL), shape, shifted(1.0, 2.0, 3.0), RED).unwrap();
    }
    writer.document.encode()
}

/// Values that are telling as an offset, a length, an index or a float.
fn word() -> impl Strategy<Value = u32> {
    let floats = [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e-40, 1e20, -1.0].map(f32::to_bits);
    prop_oneof![0_u32..64, any::<u32>(), select(floats.to_vec()), Just(u32::MAX)]
}

fn check(bytes: &[u8], parent: &Model) -> Result<(), TestCaseError> {
    let limits = Limits::default();
    for result in [read(bytes, &limits), read_delta(bytes, parent, &limits)] {
        match result {
            Ok(model) => {
                prop_assert!(is_frag(bytes));
                prop_assert!(model.bounds().is_none_or(|bounds| bounds.size().is_finite()));
            }
            Err(error) => prop_assert!(!error.to_string().contains('\n')),
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn changed_words_of_the_buffer(
        changes in prop::collection::vec((any::<Index>(), word()), 1..6),
    ) {
        let mut bytes = seed();
        let parent = try_read(&bytes).unwrap();
        let words = bytes.as_chunks_mut::<4>().0;
        for (at, value) in changes {
            *at.get_mut(words) = value.to_le_bytes();
        }
        check(&bytes, &parent)?;
    }

    #[test]
    fn changed_bytes_of_either_form(
        changes in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4),
        compressed: bool,
    ) {
        let mut bytes = if compressed { deflate(&seed()) } else { seed() };
        let parent = try_read(&bytes).unwrap();
        for (at, value) in changes {
            *at.get_mut(&mut bytes) = value;
        }
        check(&bytes, &parent)?;
    }
}
