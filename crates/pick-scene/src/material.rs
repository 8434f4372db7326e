/// What a pick needs to know of a surface, and its colour for hosts that draw from the scene.
///
/// ```
/// let pane = pick_scene::Material::new([150, 200, 255, 80]).with_two_sided(true);
/// assert!(pane.is_glass() && pane.is_two_sided() && pane.color()[3] == 80);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Material {
    color: [u8; 4],
    two_sided: bool,
}

impl Default for Material {
    /// Opaque grey, front faces only.
    fn default() -> Self {
        Self::new([200, 200, 200, 255])
    }
}

impl Material {
    /// A one-sided material of an sRGB colour. With an alpha below 255 it is glass.
    pub const fn new(color: [u8; 4]) -> Self {
        Self { color, two_sided: false }
    }

    /// Whether back faces are drawn, and so picked.
    #[must_use]
    pub const fn with_two_sided(self, two_sided: bool) -> Self {
        Self { two_sided, ..self }
    }

    /// sRGB and alpha.
    pub const fn color(&self) -> [u8; 4] {
        self.color
    }

    /// Whether back faces are drawn.
    pub const fn is_two_sided(&self) -> bool {
        self.two_sided
    }

    /// Whether a request that looks through glass passes it.
    pub const fn is_glass(&self) -> bool {
        self.color[3] < 255
    }
}
