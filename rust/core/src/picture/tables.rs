use glam::{IVec2, Vec4};
use rustc_hash::FxHashMap;

use crate::light::{Cookie, Curve};

/// The falloff curves and cookies that the lists refer to, as rows of a texture.
#[derive(Clone, Debug, Default)]
pub struct Tables {
    rows: FxHashMap<Curve, usize>,
    cookie_rows: FxHashMap<Cookie, usize>,
    texels: Vec<Vec4>,
    has_changed: bool,
    /// How many texels there were after every picture was last painted whole.
    in_use: Option<usize>,
}

impl Tables {
    const WIDTH: usize = Curve::STEPS + 1;

    /// The size and the texels of the texture, if they changed since the last call.
    pub fn take_changed(&mut self) -> Option<(IVec2, &[Vec4])> {
        self.in_use.get_or_insert(self.texels.len());
        let size = IVec2::new(Self::WIDTH as i32, (self.texels.len() / Self::WIDTH) as i32);
        std::mem::take(&mut self.has_changed).then_some((size, &self.texels))
    }

    /// Starts again if many rows may be out of use, and tells whether it did. Every picture must
    /// then be painted whole.
    pub fn drop_stale(&mut self) -> bool {
        let is_stale = self
            .in_use
            .is_some_and(|it| self.texels.len() > 2 * it + 1024 * Self::WIDTH);
        if is_stale {
            *self = Self::default();
        }
        is_stale
    }

    /// The first row of `cookie`.
    pub(super) fn top_of(&mut self, cookie: &Cookie) -> usize {
        *self.cookie_rows.entry(cookie.clone()).or_insert_with(|| {
            self.has_changed = true;
            let top = self.texels.len() / Self::WIDTH;
            for row in cookie.rows() {
                let texels = row
                    .iter()
                    .map(|it| it.extend(1.0))
                    .chain(std::iter::repeat(Vec4::ZERO));
                self.texels.extend(texels.take(Self::WIDTH));
            }
            top
        })
    }

    pub(super) fn row_of(&mut self, curve: &Curve) -> usize {
        *self.rows.entry(curve.clone()).or_insert_with(|| {
            self.has_changed = true;
            self.texels
                .extend(curve.samples().iter().map(|&it| Vec4::splat(it)));
            self.texels.len() / Self::WIDTH - 1
        })
    }
}
