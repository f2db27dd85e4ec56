//! What an attempt's steps did. When all that is known of them is a status and times, they may be kept in a fifth
//! of the room, and made whole again when a result is asked for.

use std::sync::OnceLock;

use cukeproof_messages::{Duration, StepStatus, TestStepResult, Timestamp};

pub(crate) const UNPLANNED: u32 = u32::MAX;

const NANOS_PER_SECOND: i64 = 1_000_000_000;

#[derive(Debug)]
pub(crate) struct StepRecord {
    /// Its place in the plan, or [`UNPLANNED`].
    pub index: u32,
    pub started: Option<Timestamp>,
    pub finish: Option<StepFinish>,
}

#[derive(Debug)]
pub(crate) struct StepFinish {
    pub line: u64,
    pub at: Timestamp,
    pub result: TestStepResult,
}

/// A step's place in the plan, and its result's status.
#[derive(Clone, Copy)]
pub(crate) struct StepOutline {
    pub index: u32,
    pub status: Option<StepStatus>,
}

/// Only steps that something is known of, so that memory follows the stream's size.
/// Once the shard is finished they are in plan order, each once, with unplanned ones last.
#[derive(Debug)]
pub(crate) enum StepRecords {
    Whole(Vec<StepRecord>),
    /// The first steps of the plan, in order.
    Compact {
        steps: Box<[CompactStep]>,
        whole: OnceLock<Box<[StepRecord]>>,
    },
}

#[derive(Debug)]
pub(crate) struct CompactStep {
    /// In nanoseconds.
    started: i64,
    until_finished: ShortTime,
    duration: ShortTime,
    line: u32,
    status: StepStatus,
}

/// Up to 18 minutes, in nanoseconds.
#[derive(Clone, Copy, Debug)]
struct ShortTime([u8; 5]);

impl ShortTime {
    fn new(nanos: i64) -> Option<Self> {
        let [bytes @ .., 0, 0, 0] = nanos.to_le_bytes() else { return None };
        Some(ShortTime(bytes))
    }

    fn nanos(self) -> i64 {
        let [a, b, c, d, e] = self.0;
        i64::from_le_bytes([a, b, c, d, e, 0, 0, 0])
    }
}

impl StepRecords {
    pub fn len(&self) -> usize {
        match self {
            Self::Whole(steps) => steps.len(),
            Self::Compact { steps, .. } => steps.len(),
        }
    }

    #[inline]
    pub fn outline(&self, place: usize) -> StepOutline {
        match self {
            Self::Whole(steps) => {
                let StepRecord { index, finish, .. } = &steps[place];
                StepOutline { index: *index, status: finish.as_ref().map(|finish| finish.result.status) }
            }
            Self::Compact { steps, .. } => StepOutline { index: place as u32, status: Some(steps[place].status) },
        }
    }

    pub fn outlines(&self) -> impl DoubleEndedIterator<Item = StepOutline> + ExactSizeIterator + Clone {
        (0..self.len()).map(|place| self.outline(place))
    }

    pub fn finished(&self, place: usize) -> Option<Timestamp> {
        match self {
            Self::Whole(steps) => Some(steps[place].finish.as_ref()?.at),
            Self::Compact { steps, .. } => Some(steps[place].finished()),
        }
    }

    /// None for a compact step, which has no text.
    pub fn result_if_whole(&self, place: usize) -> Option<&TestStepResult> {
        let Self::Whole(steps) = self else { return None };
        Some(&steps[place].finish.as_ref()?.result)
    }

    /// The results that have a message or an exception.
    pub fn results_with_text(&self) -> impl Iterator<Item = &TestStepResult> {
        let steps = if let Self::Whole(steps) = self { &steps[..] } else { &[] };
        steps.iter().filter_map(|step| Some(&step.finish.as_ref()?.result)).filter(|result| has_text(result))
    }

    pub fn results_with_text_mut(&mut self) -> impl Iterator<Item = &mut TestStepResult> {
        let steps = if let Self::Whole(steps) = self { &mut steps[..] } else { &mut [] };
        steps.iter_mut().filter_map(|step| Some(&mut step.finish.as_mut()?.result)).filter(|result| has_text(result))
    }

    /// The duration of each result.
    pub fn durations(&self) -> impl Iterator<Item = std::time::Duration> {
        (0..self.len()).filter_map(move |place| match self {
            Self::Whole(steps) => Some(steps[place].finish.as_ref()?.result.duration.into()),
            Self::Compact { steps, .. } => Some(std::time::Duration::from_nanos(steps[place].duration.nanos() as u64)),
        })
    }

    pub fn whole(&self) -> &[StepRecord] {
        match self {
            Self::Whole(steps) => steps,
            Self::Compact { steps, whole } => whole.get_or_init(|| expand(steps).collect()),
        }
    }

    pub fn whole_mut(&mut self) -> &mut Vec<StepRecord> {
        match self {
            Self::Whole(steps) => steps,
            Self::Compact { steps, .. } => {
                *self = Self::Whole(expand(steps).collect());
                self.whole_mut()
            }
        }
    }

    /// Does nothing if that would lose anything.
    pub fn make_compact(&mut self) {
        let Self::Whole(records) = self else { return };
        let mut steps = Vec::with_capacity(records.len());
        steps.extend(records.iter().zip(0..).map_while(|(record, index)| CompactStep::of(record, index)));
        if steps.len() == records.len() {
            *self = Self::Compact { steps: steps.into(), whole: OnceLock::new() };
        }
    }
}

impl CompactStep {
    fn of(record: &StepRecord, index: u32) -> Option<Self> {
        let (started, StepFinish { line, at, result }) = (record.started?, record.finish.as_ref()?);
        (record.index == index && !has_text(result)).then_some(())?;
        let started = join(started.seconds, started.nanos)?;
        Some(CompactStep {
            started,
            until_finished: ShortTime::new(join(at.seconds, at.nanos)?.checked_sub(started)?)?,
            duration: ShortTime::new(join(result.duration.seconds, result.duration.nanos)?)?,
            line: (*line).try_into().ok()?,
            status: result.status,
        })
    }

    fn finished(&self) -> Timestamp {
        split(self.started + self.until_finished.nanos(), Timestamp::new)
    }
}

fn expand(steps: &[CompactStep]) -> impl Iterator<Item = StepRecord> {
    steps.iter().zip(0..).map(|(step, index)| StepRecord {
        index,
        started: Some(split(step.started, Timestamp::new)),
        finish: Some(StepFinish {
            line: step.line.into(),
            at: step.finished(),
            result: TestStepResult::new(step.status, split(step.duration.nanos(), Duration::new)),
        }),
    })
}

fn has_text(result: &TestStepResult) -> bool {
    result.message.is_some() || result.exception.is_some()
}

/// None unless [`split`] gives the same two back.
fn join(seconds: i64, nanos: i64) -> Option<i64> {
    seconds.checked_mul(NANOS_PER_SECOND)?.checked_add(nanos).filter(|_| (0..NANOS_PER_SECOND).contains(&nanos))
}

fn split<T>(nanos: i64, make: fn(i64, i64) -> T) -> T {
    make(nanos.div_euclid(NANOS_PER_SECOND), nanos.rem_euclid(NANOS_PER_SECOND))
}
