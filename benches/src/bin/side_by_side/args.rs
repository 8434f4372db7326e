//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::builder::PossibleValue;
use clap::{Parser, ValueEnum};
use snappick_testkit::hard::Hard;

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask bench --")]
pub(crate) struct Args {
    /// The parts to run
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "latency,rays,tails,hard,measures,edits,growth,tiles,ifc,scale"
    )]
    pub(crate) only: Vec<Part>,
    #[command(flatten)]
    pub(crate) workload: Workload,
    /// The folder of Embree 4's library, such as PREFIX/lib after `micromamba create --prefix PREFIX
    /// -c conda-forge embree` [default: where the system keeps libraries]
    #[arg(long, value_name = "FOLDER")]
    pub(crate) embree: Option<PathBuf>,
    /// Also run the browser peers' harness, which is installed in this folder. Needs the school
    #[arg(long, value_name = "FOLDER")]
    pub(crate) browser_peers: Option<PathBuf>,
    /// Write the JSON here, not after the table
    #[arg(long, value_name = "FILE")]
    pub(crate) json: Option<PathBuf>,
}

/// What the parts `tails`, `hard`, `edits`, `growth` and `tiles` generate.
#[derive(Debug, clap::Args)]
pub(crate) struct Workload {
    /// Moves the cursors of `tails` and `measures`, and the noise and cursors of generated scenes
    #[arg(long, default_value_t = 1)]
    pub(crate) seed: u64,
    /// Shrinks the scenes of `hard`, `edits`, `growth` and `tiles`, for a quick look. The goals are for 1
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = share)]
    pub(crate) size: f64,
    /// The cursors of each view [default: 1000 in `tails`, 200 in `hard`]
    #[arg(long, value_name = "N")]
    pub(crate) cursors: Option<NonZeroUsize>,
}

impl Workload {
    pub(crate) fn count(&self, at_full_size: u32) -> usize {
        (self.size * f64::from(at_full_size)).ceil() as usize
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| *share > 0.0 && *share <= 1.0);
    share.ok_or("needs a number above 0, and at most 1")
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    Latency,
    Rays,
    Tails,
    EveryHard,
    Hard(Hard),
    Measures,
    Edits,
    Growth,
    Tiles,
    Ifc,
    Scale,
    Soak,
}

impl ValueEnum for Part {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Part>> = LazyLock::new(|| {
            use Part::{
                Edits, EveryHard, Growth, Ifc, Latency, Measures, Rays, Scale, Soak, Tails, Tiles,
            };
            let whole =
                [Latency, Rays, Tails, EveryHard, Measures, Edits, Growth, Tiles, Ifc, Scale, Soak];
            whole.into_iter().chain(Hard::ALL.map(Part::Hard)).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Latency => (
                "latency",
                "Picks, snaps, edits and selections against their yardsticks. Needs a GPU",
            ),
            Self::Rays => ("rays", "Rays and loading, beside parry3d, obvhs and Embree"),
            Self::Tails => ("tails", "The slowest picks and snaps in four views of the building"),
            Self::EveryHard => ("hard", "The same in eight generated scenes that are hard"),
            Self::Hard(kind) => (kind.name(), "One of the hard scenes"),
            Self::Measures => (
                "measures",
                "Each measure of every item, least distances beside parry3d, and picks with caps",
            ),
            Self::Edits => {
                ("edits", "Adding, replacing, removing and scattering among 100,000 things")
            }
            Self::Growth => {
                ("growth", "Wide regions, long lassos, large faces and many clip planes")
            }
            Self::Tiles => (
                "tiles",
                "A flight over a streamed city, and picks and snaps on ten million points",
            ),
            Self::Ifc => {
                ("ifc", "Loading IFC beside ifc-lite alone, and a file ten times as large")
            }
            Self::Scale => (
                "scale",
                "From one building to a hundred, and ten million unique triangles. Needs a GPU",
            ),
            Self::Soak => (
                "soak",
                "Memory after a million picks on each engine, which takes minutes. Needs a GPU",
            ),
        };
        Some(PossibleValue::new(name).help(help))
    }
}
