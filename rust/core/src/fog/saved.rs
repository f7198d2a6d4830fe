//! The bytes of an explored map. `docs/fog.md` gives the format.

use glam::{DVec2, IVec2};

use crate::grid::{ChunkBits, ChunkSet, WORLD};
use crate::limits::MAX_EXPLORED_CHUNKS;

const MAGIC: [u8; 4] = *b"TLEX";
const VERSION: u32 = 2;
/// An origin is stored in steps of one cell over this.
const ORIGIN_STEPS: f64 = 1024.0;
/// The words of version 2 that say that an origin follows, and that one map does, of team 0.
const HAS_ORIGIN: u32 = 1;
const ONE_MAP: [u32; 2] = [1, 0];
/// The header and the checksum, and then every chunk at its longest.
const MAX_BYTES: usize = 36 + MAX_EXPLORED_CHUNKS * (8 + size_of::<ChunkBits>());

/// Why some bytes are no explored map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadExplored {
    /// They do not start as one.
    #[error("the bytes are not from save_explored")]
    Foreign,
    /// They are in a later format.
    #[error("the bytes have format version {0}, but this release reads up to {VERSION}")]
    Newer(u32),
    /// They fail their checksum, or break the format.
    #[error("the bytes are cut short or corrupt")]
    Corrupt,
    /// They hold too much.
    #[error("the bytes hold more than {MAX_EXPLORED_CHUNKS} chunks")]
    Oversized,
}

/// Explored cells, with what it takes to find their places again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExploredMap {
    /// The cells.
    pub cells: ChunkSet,
    /// Where the cell `(0, 0)` lay, for a world whose cells may be numbered otherwise in another run.
    /// It is saved to a thousandth of a cell, within ±2,000,000.
    pub origin: Option<DVec2>,
}

impl ExploredMap {
    /// The same map always gives the same bytes, in the earliest format that can hold it.
    pub fn save(&self) -> Vec<u8> {
        save(&self.cells, self.origin)
    }

    /// Undoes [`Self::save`].
    ///
    /// # Errors
    /// For any bytes that it does not write.
    pub fn load(bytes: &[u8]) -> Result<Self, BadExplored> {
        use BadExplored::{Corrupt, Foreign, Newer, Oversized};
        if !bytes.starts_with(&MAGIC) {
            return Err(if MAGIC.starts_with(bytes) {
                Corrupt
            } else {
                Foreign
            });
        }
        let (body, checksum) = bytes.split_last_chunk().ok_or(Corrupt)?;
        let (words, rest) = body.as_chunks();
        let mut words = words.iter().skip(1).map(|&word| u32::from_le_bytes(word));
        let mut next = || words.next().ok_or(Corrupt);
        let version = next()?;
        if version > VERSION {
            return Err(Newer(version));
        }
        let mut origin = None;
        if version == 2 {
            let (flags, x, y, maps) = (next()?, next()?, next()?, [next()?, next()?]);
            if (flags, maps) != (HAS_ORIGIN, ONE_MAP) {
                return Err(Corrupt);
            }
            origin = Some(IVec2::new(x as i32, y as i32).as_dvec2() / ORIGIN_STEPS);
        }
        let count = next()? as usize;
        if count > MAX_EXPLORED_CHUNKS || bytes.len() > MAX_BYTES {
            return Err(Oversized);
        }
        if version == 0 || !rest.is_empty() || crc32fast::hash(body).to_le_bytes() != *checksum {
            return Err(Corrupt);
        }
        let (mut cells, mut last) = (ChunkSet::default(), None);
        for _ in 0..count {
            let (place, changes) = (next()?, next()?);
            let place = IVec2::new((place as i16).into(), ((place >> 16) as i16).into());
            let (mut rows, mut above) = (ChunkBits::default(), 0);
            for ((y, row), within) in rows.iter_mut().enumerate().zip(WORLD.bits_in(place)) {
                let is_given = changes >> y & 1 != 0;
                *row = if is_given { next()? } else { above };
                if *row & !within != 0 || is_given == (std::mem::replace(&mut above, *row) == *row)
                {
                    return Err(Corrupt);
                }
            }
            if last.replace(order(place)) >= Some(order(place)) || !cells.set_chunk(place, rows) {
                return Err(Corrupt);
            }
        }
        next().map_or(Ok(Self { cells, origin }), |_| Err(Corrupt))
    }
}

/// [`ExploredMap::save`], for a map with no origin.
pub fn save_explored(explored: &ChunkSet) -> Vec<u8> {
    save(explored, None)
}

/// The cells of [`ExploredMap::load`].
///
/// # Errors
/// As for that.
pub fn load_explored(bytes: &[u8]) -> Result<ChunkSet, BadExplored> {
    Ok(ExploredMap::load(bytes)?.cells)
}

fn save(cells: &ChunkSet, origin: Option<DVec2>) -> Vec<u8> {
    let mut chunks: Vec<_> = cells.chunks().collect();
    chunks.sort_unstable_by_key(|&(place, _)| order(place));
    let mut words = vec![u32::from_le_bytes(MAGIC), origin.map_or(1, |_| 2)];
    if let Some(origin) = origin {
        let steps = (origin * ORIGIN_STEPS).round().as_ivec2();
        words.extend([HAS_ORIGIN, steps.x as u32, steps.y as u32]);
        words.extend(ONE_MAP);
    }
    words.push(chunks.len() as u32);
    for (place, rows) in chunks {
        words.extend([
            u32::from(place.x as u16) | u32::from(place.y as u16) << 16,
            0,
        ]);
        let (changes, mut above) = (words.len() - 1, 0);
        for (y, &row) in rows.iter().enumerate() {
            if std::mem::replace(&mut above, row) != row {
                words[changes] |= 1 << y;
                words.push(row);
            }
        }
    }
    let mut bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn order(place: IVec2) -> (i32, i32) {
    (place.y, place.x)
}
