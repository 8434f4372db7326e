//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use snappick::{Channel, ClipRule, Engine, Measure, Plane, SelectMode, SnapMode};

use crate::parse;

const EXAMPLES: &str = "\
Examples:
  snappick pick building.frag --at 640,360
  snappick pick house.ifc --at 640,360 --storey 'Level 1' --properties
  snappick snap a.frag b.glb --at 640,360 --modes vertex,midpoint,edge --json
  snappick measure building.frag --from 520,410 --to 700,300 --eye 24,16,32 --target 0,3,0
  snappick measure building.frag --what area --at 640,360 --clip 0,-1,0,1.2 --caps
  snappick select building.frag --from 100,100 --to 900,500 --mode crossing
  snappick render tiles/tileset.json -o ids.png

Cursors are pixels from the top left. A miss exits with 0, a refused file or request with 1.";

const MEASURE_EXAMPLES: &str = "\
Examples:
  snappick measure building.frag --from 520,410 --to 700,300
  snappick measure building.frag --from 520,410 --to 700,300 --lock y
  snappick measure building.frag --what thickness --at 640,360
  snappick measure building.frag --what angle --at 520,410 --at 700,300
  snappick measure building.frag --what volume --item 2161";

/// What is under the cursor, and exactly where, in IFC, .frag, glTF and 3D Tiles models.
#[derive(Debug, Parser)]
#[command(name = "snappick", version, after_help = EXAMPLES)]
#[command(long_version = format!("{}\n\n{}", env!("CARGO_PKG_VERSION"), snappick::ifc::NOTICE.trim_end()))]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// The item under a cursor, with the exact point and normal
    #[command(after_help = "Example:\n  snappick pick building.frag --at 640,360")]
    Pick {
        /// The cursor
        #[arg(long, value_name = "X,Y", value_parser = parse::cursor, allow_hyphen_values = true)]
        at: [f64; 2],
        /// List everything that shows within this many pixels, thin things first
        #[arg(long, value_name = "PX", allow_hyphen_values = true)]
        radius: Option<f64>,
        /// Add the face that it lies on: its kind, its axis and radius, and its rim
        #[arg(long, conflicts_with = "radius")]
        geometry: bool,
        #[command(flatten)]
        common: Common,
    },
    /// The nearest visible corner, edge or other target around a cursor
    #[command(
        after_help = "Example:\n  snappick snap building.frag --at 640,360 --modes center,edge"
    )]
    Snap {
        /// The cursor
        #[arg(long, value_name = "X,Y", value_parser = parse::cursor, allow_hyphen_values = true)]
        at: [f64; 2],
        #[command(flatten)]
        snapping: Snapping,
        /// Add the outline of the adjacent face, with its holes
        #[arg(long)]
        outline: bool,
        /// Add the curve and the face that it lies on
        #[arg(long)]
        geometry: bool,
        #[command(flatten)]
        common: Common,
    },
    /// The distance between two snaps, or a radius, an angle, an area, a volume or a clearance
    #[command(after_help = MEASURE_EXAMPLES)]
    Measure {
        #[command(flatten)]
        measuring: Measuring,
        #[command(flatten)]
        snapping: Snapping,
        #[command(flatten)]
        common: Common,
    },
    /// The faces that close solids where planes cut them, with their areas
    #[command(after_help = "Example:\n  snappick caps building.frag --clip 0,-1,0,1.2 --json")]
    #[command(mut_arg("clip", |clip| clip.required(true)))]
    Caps {
        #[command(flatten)]
        common: Common,
    },
    /// Everything under a cursor, nearest first
    #[command(after_help = "Example:\n  snappick drill building.frag --at 640,360 --limit 3")]
    Drill {
        /// The cursor
        #[arg(long, value_name = "X,Y", value_parser = parse::cursor, allow_hyphen_values = true)]
        at: [f64; 2],
        /// Keep only the nearest N
        #[arg(long, value_name = "N")]
        limit: Option<NonZeroUsize>,
        #[command(flatten)]
        common: Common,
    },
    /// The items in a marquee or lasso
    #[command(
        after_help = "Example:\n  snappick select building.frag --polygon \"500,200 800,250 600,500\" --mode window"
    )]
    Select {
        /// One corner of a marquee
        #[arg(long, value_name = "X,Y", value_parser = parse::cursor, allow_hyphen_values = true)]
        #[arg(requires = "to", required_unless_present = "polygon")]
        from: Option<[f64; 2]>,
        /// The opposite corner
        #[arg(long, value_name = "X,Y", value_parser = parse::cursor, allow_hyphen_values = true, requires = "from")]
        to: Option<[f64; 2]>,
        /// The corners of a lasso
        #[arg(long, value_name = "X,Y X,Y ...", value_parser = parse::polygon, allow_hyphen_values = true)]
        #[arg(conflicts_with = "from")]
        polygon: Option<parse::Polygon>,
        /// visible, crossing or window
        #[arg(long, default_value = "visible")]
        mode: SelectMode,
        /// Name features, such as the buildings of a tile, and not whole items
        #[arg(long)]
        features: bool,
        #[command(flatten)]
        common: Common,
    },
    /// A picture of what a pick sees at every pixel
    #[command(
        after_help = "Example:\n  snappick render building.frag --channel edges -o edges.png"
    )]
    Render {
        /// The PNG file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// id, depth, normal or edges
        #[arg(long, default_value = "id")]
        channel: Channel,
        #[command(flatten)]
        common: Common,
    },
    /// What models hold
    #[command(after_help = "Example:\n  snappick info building.frag")]
    Info {
        /// IFC, .frag, glTF or 3D Tiles files
        #[arg(required = true, value_name = "MODEL")]
        models: Vec<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        loading: Loading,
    },
    /// Answer the questions of a case file, as JSON
    #[command(after_help = "Example:\n  snappick query overview.json --engine gpu --timing")]
    Query {
        /// The case file
        #[arg(value_name = "CASE.json")]
        case: PathBuf,
        /// Ask every question twice, and give both times
        #[arg(long)]
        timing: bool,
        /// Add the attributes and property sets of each IFC or .frag item that is hit
        #[arg(long)]
        properties: bool,
        #[command(flatten)]
        picking: Picking,
        #[command(flatten)]
        loading: Loading,
        #[command(flatten)]
        edge_cache: EdgeCache,
    },
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  snappick completions bash > ~/.local/share/bash-completion/completions/snappick"
    )]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// What every command that looks at models takes.
#[derive(Debug, Args)]
pub(crate) struct Common {
    /// IFC, .frag, glTF or 3D Tiles files. A .frag delta goes after its parent
    #[arg(required = true, value_name = "MODEL")]
    pub(crate) models: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Add the attributes and property sets of each IFC or .frag item that is hit
    #[arg(long)]
    pub(crate) properties: bool,
    #[command(flatten)]
    pub(crate) camera: CameraArgs,
    #[command(flatten)]
    pub(crate) picking: Picking,
    /// Hide an item. MODEL counts the files from 0; CONTENT and FEATURE narrow it within a tileset
    #[arg(long, value_name = "[MODEL:[CONTENT:]]ID[/FEATURE]", value_parser = parse::hidden, value_delimiter = ',')]
    pub(crate) hide: Vec<parse::ItemName>,
    /// Keep what lies where NX·x + NY·y + NZ·z + D ≥ 0
    #[arg(long, value_name = "NX,NY,NZ,D", value_parser = parse::plane, allow_hyphen_values = true)]
    pub(crate) clip: Vec<Plane>,
    /// What several planes cut away: what `any` of them cuts, or only what `all` do
    #[arg(long, value_name = "RULE", default_value = "any")]
    pub(crate) clip_rule: ClipRule,
    /// Close each solid with a flat face where a plane cuts it
    #[arg(long)]
    pub(crate) caps: bool,
    #[command(flatten)]
    pub(crate) loading: Loading,
    /// Load only the tiles that the view needs for this screen-space error, not the finest
    #[arg(long, value_name = "PX", requires_all = ["eye", "target"], allow_hyphen_values = true)]
    pub(crate) tile_error: Option<f64>,
    #[command(flatten)]
    pub(crate) edge_cache: EdgeCache,
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Camera (by default it frames the models)")]
pub(crate) struct CameraArgs {
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true)]
    pub(crate) eye: Option<[f64; 3]>,
    /// What it looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true)]
    pub(crate) target: Option<[f64; 3]>,
    /// Which way is up
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true)]
    pub(crate) up: Option<[f64; 3]>,
    /// The vertical field of view
    #[arg(long, value_name = "DEGREES", default_value_t = 60.0, allow_hyphen_values = true)]
    pub(crate) fov: f64,
    /// Make it orthographic, with this full height
    #[arg(long, value_name = "HEIGHT", conflicts_with = "fov", allow_hyphen_values = true)]
    pub(crate) ortho_height: Option<f64>,
    /// The depth of the near plane
    #[arg(long, allow_hyphen_values = true)]
    pub(crate) near: Option<f64>,
    /// The depth of the far plane
    #[arg(long, allow_hyphen_values = true)]
    pub(crate) far: Option<f64>,
    /// The viewport in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse::size)]
    #[arg(allow_hyphen_values = true, alias = "viewport")]
    pub(crate) size: [f64; 2],
    /// Physical pixels per pixel
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    pub(crate) scale_factor: f64,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Engine and filters")]
pub(crate) struct Picking {
    /// auto (chosen for each query), gpu or cpu
    #[arg(long, default_value = "auto")]
    pub(crate) engine: Engine,
    /// Pick back faces too
    #[arg(long)]
    pub(crate) two_sided: bool,
    /// Look through glass
    #[arg(long)]
    pub(crate) through_glass: bool,
    /// Pick small and thin items as the wires that a viewer draws for them
    #[arg(long)]
    pub(crate) lod: bool,
    /// Only these categories
    #[arg(long, value_name = "CATEGORY,...", value_delimiter = ',')]
    pub(crate) include: Vec<String>,
    /// Not these categories, such as IFCSPACE
    #[arg(long, value_name = "CATEGORY,...", value_delimiter = ',')]
    pub(crate) exclude: Vec<String>,
    /// Only this storey, by the name that `info` lists; give it once for each
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub(crate) storey: Vec<String>,
    /// Not this storey
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub(crate) exclude_storey: Vec<String>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Loading")]
pub(crate) struct Loading {
    /// Change a limit on what a file may hold, such as triangles=900000000
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse::limit)]
    pub(crate) set_limit: Vec<parse::LimitChange>,
    /// Let a model refer to files outside its folder
    #[arg(long)]
    pub(crate) allow_outside: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "The edge cache")]
pub(crate) struct EdgeCache {
    /// The most memory that it may take [default: 256]
    #[arg(long, value_name = "MIB", value_parser = parse::mebibytes, allow_hyphen_values = true)]
    pub(crate) edge_cache_budget: Option<usize>,
    /// Trace the edges of every mesh before the first question
    #[arg(long)]
    pub(crate) warm_edge_cache: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Measuring {
    /// distance, length, radius, diameter, angle, slope, gap, cover, clear, thickness, area, perimeter,
    /// surface_area, volume, bounds or least
    #[arg(long, value_name = "MEASURE", default_value = "distance")]
    pub(crate) what: Measure,
    /// The first cursor. Its snap is the second one's anchor
    #[arg(long, value_name = "X,Y", value_parser = parse::cursor, allow_hyphen_values = true)]
    #[arg(requires = "to", required_unless_present_any = ["at", "item", "point"])]
    pub(crate) from: Option<[f64; 2]>,
    /// The second cursor
    #[arg(long, value_name = "X,Y", value_parser = parse::cursor, allow_hyphen_values = true, requires = "from")]
    pub(crate) to: Option<[f64; 2]>,
    /// A cursor; give it once for each. It is snapped where a point or an edge is measured, or with --modes
    #[arg(long, value_name = "X,Y", value_parser = parse::cursor, allow_hyphen_values = true, conflicts_with = "from")]
    pub(crate) at: Vec<[f64; 2]>,
    /// A whole item, after any cursors
    #[arg(long, value_name = "[MODEL:[CONTENT:]]ID", value_parser = parse::item)]
    pub(crate) item: Vec<parse::ItemName>,
    /// A point of the world, after any cursors and items
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true)]
    pub(crate) point: Vec<[f64; 3]>,
    /// The direction that a slope rises in [default: the models' up]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true)]
    pub(crate) vertical: Option<[f64; 3]>,
}

#[derive(Debug, Args)]
pub(crate) struct Snapping {
    /// In order of priority: vertex, edge, face, midpoint, center, intersection, perpendicular,
    /// face_center, axis, silhouette, quadrant, tangent, keypoint [default: vertex,edge,face]
    #[arg(long, value_name = "MODE,...", value_delimiter = ',')]
    pub(crate) modes: Vec<SnapMode>,
    /// The point from which `perpendicular` and `tangent` are drawn, and that --lock passes through
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true)]
    pub(crate) anchor: Option<[f64; 3]>,
    /// Keep the answer on a line through the anchor (x, y, z or DX,DY,DZ), in a plane through it (xy, yz
    /// or xz), or with `measure` on the `edge` or the `face` of the snap before
    #[arg(long, value_name = "LOCK", value_parser = parse::lock, allow_hyphen_values = true)]
    pub(crate) lock: Option<parse::LockTo>,
    /// Into how many parts `keypoint` divides an edge
    #[arg(long, value_name = "N", default_value_t = 2, allow_hyphen_values = true)]
    pub(crate) divisions: u32,
    /// The pixels around the cursor in which targets count
    #[arg(long, value_name = "WxH", default_value = "25x25", value_parser = parse::region)]
    pub(crate) region: [u32; 2],
    /// A later mode wins if its target is nearer the cursor by more than this [default: never]
    #[arg(long, value_name = "PIXELS", allow_hyphen_values = true)]
    pub(crate) priority: Option<f64>,
    /// Take edges by this angle between triangles alone, in place of the recovered shape
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true)]
    pub(crate) crease: Option<f64>,
    /// Take only the edges and lines that the file itself gives
    #[arg(long, conflicts_with = "crease")]
    pub(crate) authored_edges: bool,
    /// Surfaces hide nothing and are not snapped to
    #[arg(long)]
    pub(crate) wireframe: bool,
    /// Lift the work budget, so that no snap is cut short
    #[arg(long)]
    pub(crate) exhaustive: bool,
}
