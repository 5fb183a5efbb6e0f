//! Captures from ALSA's PulseAudio plugin, which cpal cannot do cheaply.
//! The plugin counts a half-read packet as whole, and says "ready" when less than a period is there. cpal reads only
//! whole periods, so it polls without rest and takes most of a core. Reading whatever is there takes almost none.

use std::time::{Duration, Instant};

use alsa::{
    Direction, Output, PCM, ValueOr,
    pcm::{Access, Format, HwParams},
};

use super::{RATE, capture::count_dropped, device::PERIOD};

const BUFFER_SECONDS: u32 = 4;
const SCALE: f32 = 32_768.0;

pub(super) struct PulseStream {
    pcm: PCM,
    channels: usize,
    channel: usize,
    block: Vec<i16>,
    last_read: Instant,
}

impl PulseStream {
    /// `None` if the device is not that plugin, or cannot be opened. The server converts rate and format.
    pub(super) fn open(id: &str, channels: u16, channel: u16) -> Option<Self> {
        let pcm = PCM::new(id, Direction::Capture, true).ok()?;
        let mut description = Output::buffer_open().ok()?;
        pcm.dump(&mut description).ok().filter(|()| description.to_string().contains("PulseAudio"))?;
        start(&pcm, channels).ok()?;
        let block = vec![0; usize::from(channels) * RATE as usize];
        Some(Self { pcm, channels: channels.into(), channel: channel.into(), block, last_read: Instant::now() })
    }

    /// The next sound, or `None` if the stream is dead or has nothing by the deadline.
    pub(super) fn read(&mut self, deadline: Instant) -> Option<Vec<f32>> {
        // The server drops what outgrows the buffer, and does not say so.
        count_dropped(self.last_read.elapsed().saturating_sub(Duration::from_secs(BUFFER_SECONDS.into())));
        loop {
            self.pcm.wait(Some(deadline.checked_duration_since(Instant::now())?.as_millis() as u32)).ok()?;
            let ready = (self.pcm.avail_update().ok()? as usize * self.channels).min(self.block.len());
            if ready > 0 {
                let frames = self.pcm.io_i16().ok()?.readi(&mut self.block[..ready]).ok()?;
                self.last_read = Instant::now();
                let samples = self.block.iter().skip(self.channel).step_by(self.channels).take(frames);
                return Some(samples.map(|&sample| f32::from(sample) / SCALE).collect());
            }
        }
    }
}

fn start(pcm: &PCM, channels: u16) -> alsa::Result<()> {
    let wanted = HwParams::any(pcm)?;
    wanted.set_access(Access::RWInterleaved)?;
    wanted.set_format(Format::s16())?;
    wanted.set_channels(channels.into())?;
    wanted.set_rate(RATE, ValueOr::Nearest)?;
    wanted.set_period_time_near(PERIOD.subsec_micros(), ValueOr::Nearest)?;
    wanted.set_buffer_time_near(BUFFER_SECONDS * 1_000_000, ValueOr::Nearest)?;
    pcm.hw_params(&wanted)?;
    pcm.start()
}
