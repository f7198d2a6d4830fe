//! The bytes of an explored map. `docs/fog.md` gives the format.

use glam::IVec2;

use crate::grid::{ChunkBits, ChunkSet, WORLD};
use crate::limits::MAX_EXPLORED_CHUNKS;

const MAGIC: [u8; 4] = *b"TLEX";
const VERSION: u32 = 1;
/// The magic, the version, the count and the checksum, and then every chunk at its longest.
const MAX_BYTES: usize = 16 + MAX_EXPLORED_CHUNKS * (8 + size_of::<ChunkBits>());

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

/// The same cells always give the same bytes.
pub fn save_explored(explored: &ChunkSet) -> Vec<u8> {
    let mut chunks: Vec<_> = explored.chunks().collect();
    chunks.sort_unstable_by_key(|&(place, _)| order(place));
    let mut words = vec![u32::from_le_bytes(MAGIC), VERSION, chunks.len() as u32];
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

/// Undoes [`save_explored`].
///
/// # Errors
/// For any bytes that it does not write.
pub fn load_explored(bytes: &[u8]) -> Result<ChunkSet, BadExplored> {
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
    let count = next()? as usize;
    if count > MAX_EXPLORED_CHUNKS || bytes.len() > MAX_BYTES {
        return Err(Oversized);
    }
    if version == 0 || !rest.is_empty() || crc32fast::hash(body).to_le_bytes() != *checksum {
        return Err(Corrupt);
    }
    let (mut explored, mut last) = (ChunkSet::default(), None);
    for _ in 0..count {
        let (place, changes) = (next()?, next()?);
        let place = IVec2::new((place as i16).into(), ((place >> 16) as i16).into());
        let (mut rows, mut above) = (ChunkBits::default(), 0);
        for ((y, row), within) in rows.iter_mut().enumerate().zip(WORLD.bits_in(place)) {
            let is_given = changes >> y & 1 != 0;
            *row = if is_given { next()? } else { above };
            if *row & !within != 0 || is_given == (std::mem::replace(&mut above, *row) == *row) {
                return Err(Corrupt);
            }
        }
        if last.replace(order(place)) >= Some(order(place)) || !explored.set_chunk(place, rows) {
            return Err(Corrupt);
        }
    }
    next().map_or(Ok(explored), |_| Err(Corrupt))
}

fn order(place: IVec2) -> (i32, i32) {
    (place.y, place.x)
}
