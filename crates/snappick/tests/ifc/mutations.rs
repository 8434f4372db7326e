//! Seeded damage to the house. Each file is read or refused, and what is read can be asked about.

use snappick::ifc::IfcError;
use snappick::{CoordinateSystem, Picker, Snap, View, framing_camera};
use snappick_testkit::Random;

use super::variants::zip;
use super::*;

const FILES: u64 = 400;
const VALUES: [&str; 12] = [
    "$",
    "*",
    "0.",
    "-1.",
    "1.E-30",
    "1.E30",
    "1.E308",
    "1.E400",
    "()",
    "'text'",
    ".T.",
    "#4294967296",
];

/// Changes one line. Most changes keep the syntax, so that they reach the geometry.
fn mutate(lines: &mut [String], random: &mut Random) {
    let [at, other] = [(); 2].map(|()| random.between(7.0, lines.len() as f64 - 2.0) as usize);
    let mut words: Vec<String> =
        lines[at].split_inclusive(['=', '(', ',', ')']).map(str::to_owned).collect();
    let word = random.between(0.0, words.len() as f64) as usize;
    let (other_id, other_rest) = lines[other].split_once('=').unwrap_or_default();
    let mut set = |word: usize, value: &str| {
        let word = word.min(words.len() - 1);
        words[word] = format!("{value}{}", words[word].chars().last().unwrap_or(','));
    };
    match random.between(0.0, 10.0) as u32 {
        0..3 => set(word.max(2), random.pick::<&str>(&VALUES)),
        3..6 => set(word.max(2), other_id),
        6 => set(1, other_rest.split('(').next().unwrap()),
        7 => set(word, random.pick::<&str>(&["'", "/*", "(", ")", ";", "#"])),
        8 => words.truncate(word),
        _ => words = vec![lines[other].clone()],
    }
    lines[at] = words.concat() + " ";
}

/// Whether it was read.
fn survives(bytes: &[u8], seed: u64) -> bool {
    let scene = match try_load(bytes) {
        Ok(scene) => scene,
        Err(Error::Ifc(IfcError::Failed(cause))) => panic!("seed {seed}: {cause}"),
        Err(error) => {
            assert!(!error.to_string().contains('\n'), "seed {seed}");
            return false;
        }
    };
    for (local_id, _) in model(&scene).items() {
        let item = ItemId::new(MODEL, local_id);
        _ = (scene.storey(item), scene.properties(item));
    }
    let on_map = scene.source_from_world(MODEL, CoordinateSystem::Map, DVec3::ZERO);
    assert!(on_map.is_none_or(|point| point.is_finite()), "seed {seed}");
    if let Ok(view) = View::new(framing_camera(&scene, 1.0, 1.0), [64.0; 2]) {
        let snap = Picker::cpu().query_blocking(&scene, &view, &Snap::at([32.0; 2])).unwrap();
        assert!(snap.is_none_or(|snap| snap.point.is_finite()), "seed {seed}");
    }
    true
}

#[test]
fn damaged_records_crash_nothing() {
    let text = House { storeys: 1, bays: 1, ..House::default() }.ifc();
    let is_read = |&seed: &u64| {
        let (mut lines, mut random) =
            (Vec::from_iter(text.lines().map(str::to_owned)), Random(seed));
        (0..=seed % 8).for_each(|_| mutate(&mut lines, &mut random));
        survives(lines.join("\n").as_bytes(), seed)
    };
    let read = (0..FILES).filter(is_read).count() as u64;
    assert!(read > FILES / 2 && read < FILES, "{read} were read");
}

#[test]
fn a_damaged_archive_crashes_nothing() {
    let zipped = zip(&[("house.ifc", House { bays: 0, ..House::default() }.ifc().as_bytes())]);
    let is_read = |&place: &usize| {
        let mut bytes = zipped.clone();
        bytes[place] ^= 0x90;
        survives(&bytes, place as u64)
    };
    let read = (0..zipped.len()).filter(is_read).count();
    assert!(read > 0 && read < zipped.len() / 2, "{read} were read");
}

#[test]
fn a_long_chain_of_booleans_and_maps_that_double_at_each_level_have_an_end() {
    let start = "#9000=IFCBLOCK(#9001,1.,1.,1.);\n#9001=IFCAXIS2PLACEMENT3D(#9002,$,$);\n\
                 #9002=IFCCARTESIANPOINT((-9.,0.,0.));\n#9003=IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,#9002,$,$);\n\
                 #10000=IFCBLOCK(#9001,2.,2.,2.);\n#100000=IFCBLOCK(#9001,2.,2.,2.);\n";
    let boolean = |id: u32| format!("#{id}=IFCBOOLEANRESULT(.UNION.,#9000,#{});\n", id - 1);
    let map = |id: u32| {
        let [inner, source, body] = [id - 3, id - 2, id - 1];
        format!(
            "#{id}=IFCMAPPEDITEM(#{source},#9003);\n#{source}=IFCREPRESENTATIONMAP(#9001,#{body});\n\
             #{body}=IFCSHAPEREPRESENTATION(CONTEXT,'Body','MappedRepresentation',(#{inner},#{inner}));\n"
        )
    };
    let records = [
        start.to_owned(),
        (10_001..=30_000).map(boolean).collect(),
        element(9100, "IFCBEAM", ["Body", "CSG"], 30_000),
        (100_003..=100_090).step_by(3).map(map).collect(),
        element(9200, "IFCPLATE", ["Body", "MappedRepresentation"], 100_090),
    ];
    let scene = try_load(house_with(&records.concat())).unwrap();
    let warned = format!("{:?}", model(&scene).warnings());
    assert!(warned.contains("IFCBEAM (#9100)") && warned.contains("IFCPLATE (#9200)"), "{warned}");
}
