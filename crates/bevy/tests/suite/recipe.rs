//! The recipe of docs/embedding.md.

use crate::headless::Headless;
use crate::log;

/// The crate `bevy` needs a newer Rust than this workspace does. Its prelude holds these.
mod bevy {
    pub(super) mod prelude {
        pub(crate) use bevy_app::prelude::*;
        pub(crate) use bevy_ecs::prelude::*;
        pub(crate) use bevy_picking::prelude::*;
        pub(crate) use tracing::info;
    }
}

include!("recipe.txt");

#[test]
fn it_is_the_manuals_and_has_ten_lines() {
    let (recipe, manual) =
        (include_str!("recipe.txt"), include_str!("../../../../docs/embedding.md"));
    assert!(manual.contains(&format!("```rust\n{recipe}```")));
    assert!(recipe.lines().count() <= 10);
}

#[test]
fn a_click_by_an_edge_measures_it() {
    let mut app = Headless::with(picking);
    app.cube(());
    let by_an_edge = app.pixel_of(0.95, 0.5, 1.0);
    let lines = log::lines_of(&mut app, |app| app.click(by_an_edge));
    assert_eq!(lines, ["this edge is 2.000 long, and was clicked at [1.000, 0.500, 1.000]"]);
}
