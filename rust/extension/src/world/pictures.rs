//! Keeps a picture of the scene for each view.

use tile_lighter_core::picture::{Framing, Picture};

use super::World;

impl World {
    /// The pictures of these views, with the tiles that they depend on checked.
    pub fn paint(
        &mut self,
        framings: impl ExactSizeIterator<Item = Framing> + Clone,
    ) -> &[Picture] {
        let shows_fog = framings.clone().any(|it| it.shows_fog);
        self.check_tiles_to_draw(framings.clone().map(|it| it.area), shows_fog);
        self.pictures.resize_with(framings.len(), Picture::default);
        let mut has_painted = false;
        for (number, (picture, framing)) in self.pictures.iter_mut().zip(framings).enumerate() {
            has_painted |= picture.update(&mut self.scene, framing, number);
        }
        self.meter.uploads += u32::from(has_painted);
        &self.pictures
    }
}
