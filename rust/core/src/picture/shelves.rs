use glam::IVec2;

/// Lays rectangles out in rows, within a square.
pub struct Shelves {
    side: i32,
    next: IVec2,
    /// The size of the rectangle around all that were placed.
    pub used: IVec2,
}

impl Shelves {
    pub fn new(side: i32) -> Self {
        Self {
            side,
            next: IVec2::ZERO,
            used: IVec2::ZERO,
        }
    }

    /// Gives the top left of one more rectangle, if there is room for it.
    pub fn place(&mut self, size: IVec2) -> Option<IVec2> {
        let is_row_full = size.x > self.side - self.next.x;
        let origin = if is_row_full {
            IVec2::new(0, self.used.y)
        } else {
            self.next
        };
        size.cmple(self.side - origin).all().then(|| {
            self.used = self.used.max(origin + size);
            self.next = origin + size.with_y(0);
            origin
        })
    }
}
