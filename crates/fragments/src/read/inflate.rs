//! Unwraps the zlib stream, within the limit on inflated size.

use flate2::{Decompress, FlushDecompress, Status};
use pick_scene::{Limit, Limits};

use crate::FragError;

/// Real files inflate 2 to 6 times, so one allocation of this many times their size is enough.
const EXPECTED_RATIO: usize = 6;
/// Also the step in which an unusually dense stream is measured.
const SMALLEST_BUFFER_BYTES: usize = 1 << 18;
/// The output is zeroed a step ahead of the inflater, so memory that is never needed stays unused.
const STEP_BYTES: usize = 1 << 18;

/// A stream that outgrows the expected size is measured first and then inflated again, so a
/// bomb is refused without ever being held in memory.
pub(super) fn inflate(stream: &[u8], limits: &Limits) -> Result<Vec<u8>, FragError> {
    let most = usize::try_from(limits.inflated_bytes).unwrap_or(usize::MAX);
    let expected = stream.len().saturating_mul(EXPECTED_RATIO).max(SMALLEST_BUFFER_BYTES);
    let mut inflater = Inflater::new(stream);
    let mut buffer = reserve(expected.min(most))?;
    if inflater.fill(&mut buffer)? {
        return Ok(buffer);
    }

    buffer = reserve(SMALLEST_BUFFER_BYTES)?;
    loop {
        buffer.clear();
        let ended = inflater.fill(&mut buffer)?;
        limits.check(Limit::InflatedBytes, inflater.state.total_out())?;
        if ended {
            break;
        }
    }
    let size = usize::try_from(inflater.state.total_out()).map_err(|_| FragError::OutOfMemory)?;
    buffer = reserve(size)?;
    Inflater::new(stream).fill(&mut buffer)?;
    Ok(buffer)
}

fn reserve(bytes: usize) -> Result<Vec<u8>, FragError> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(bytes).map_err(|_| FragError::OutOfMemory)?;
    Ok(buffer)
}

struct Inflater<'a> {
    stream: &'a [u8],
    state: Decompress,
}

impl<'a> Inflater<'a> {
    fn new(stream: &'a [u8]) -> Self {
        Self { stream, state: Decompress::new(true) }
    }

    /// Appends until `buffer` is at its capacity or the stream ends, and says whether it ended.
    fn fill(&mut self, buffer: &mut Vec<u8>) -> Result<bool, FragError> {
        while buffer.len() < buffer.capacity() {
            let start = buffer.len();
            buffer.resize(buffer.capacity().min(start + STEP_BYTES), 0);
            let (read, written) = (self.state.total_in(), self.state.total_out());
            let status = self
                .state
                .decompress(
                    &self.stream[read as usize..],
                    &mut buffer[start..],
                    FlushDecompress::None,
                )
                .map_err(|_| FragError::Damaged("its compressed data is invalid"))?;
            buffer.truncate(start + (self.state.total_out() - written) as usize);
            if status == Status::StreamEnd {
                return Ok(true);
            }
            if buffer.len() == start && self.state.total_in() == read {
                return Err(FragError::CutShort);
            }
        }
        Ok(false)
    }
}
