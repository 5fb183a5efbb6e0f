//! The sound in a container, read to its end and held to the length that the container states.

use std::io::{Cursor, ErrorKind};

use symphonia::core::{
    codecs::audio::well_known::CODEC_ID_MP3,
    errors::Error as Fault,
    formats::{FormatReader, TrackType, probe::Hint},
    io::MediaSourceStream,
};

use super::{Flaw, codec::Decoder};
use crate::device::audio::{Resampler, Sound};

const WEBM: &[u8] = b"\x1A\x45\xDF\xA3";
/// Encoders pad, and do not all count the padding.
const SPARE_SECONDS: f64 = 0.25;

pub(super) struct Track {
    reader: Box<dyn FormatReader>,
    decoder: Decoder,
    id: u32,
    promised_seconds: f64,
    /// A browser writes WebM as it records, so nothing marks where the file ends.
    may_just_stop: bool,
}

impl Track {
    pub(super) fn open(bytes: Vec<u8>) -> Result<Self, Flaw> {
        let is_webm = bytes.starts_with(WEBM);
        let looks_like_audio =
            [b"RIFF", b"fLaC", b"OggS", &b"ID3"[..], WEBM].iter().any(|magic| bytes.starts_with(magic))
                || bytes.get(4..8) == Some(b"ftyp");
        let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let reader = symphonia::default::get_probe()
            .probe(&Hint::new(), source, Default::default(), Default::default())
            .map_err(|_| if looks_like_audio { Flaw::CutOff } else { Flaw::NotAudio })?;
        let track = reader.default_track(TrackType::Audio).ok_or(Flaw::NotAudio)?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(Flaw::Codec)?;
        let decoder = Decoder::new(codec).ok_or(Flaw::Codec)?;
        let (promised_seconds, may_just_stop) = if is_webm {
            let whole = reader.media_info();
            let time = whole.time_base.zip(whole.duration).and_then(|(base, ticks)| base.calc_duration(ticks));
            let seconds = time.map_or(0.0, |time| time.as_secs_f64());
            // WebM states only the length of its longest track, which may be a picture.
            if reader.tracks().len() == 1 { (seconds, true) } else { (0.0, seconds == 0.0) }
        } else {
            // The length of an MP3 with no encoder's tag is only a guess from its first frames.
            let guessed = codec.codec == CODEC_ID_MP3 && track.delay.is_none();
            let stated = track.num_frames.filter(|_| !guessed).zip(codec.sample_rate);
            (stated.map_or(0.0, |(frames, rate)| frames as f64 / f64::from(rate)), false)
        };
        Ok(Self { id: track.id, reader, decoder, promised_seconds, may_just_stop })
    }

    pub(super) fn read_to_end(mut self, wanted_rate: Option<u32>, minutes: u64) -> Result<Sound, Flaw> {
        let mut piece =
            self.next_piece()?.ok_or(if self.promised_seconds > 0.0 { Flaw::CutOff } else { Flaw::Empty })?;
        let own_rate = piece.rate;
        let rate = wanted_rate.unwrap_or(own_rate);
        let mut resampler = Resampler::new(own_rate, rate).ok_or(Flaw::Rate(own_rate))?;
        let (mut samples, mut frames) = (Vec::new(), 0);
        loop {
            frames += piece.samples.len() as u64;
            if frames > minutes * 60 * u64::from(own_rate) {
                return Err(Flaw::TooLong { minutes });
            }
            resampler.push(&piece.samples, &mut samples);
            let Some(next) = self.next_piece()? else { break };
            piece = next;
        }
        if frames as f64 / f64::from(own_rate) + SPARE_SECONDS < self.promised_seconds {
            return Err(Flaw::CutOff);
        }
        resampler.finish(&mut samples);
        Ok(Sound { samples, rate })
    }

    fn next_piece(&mut self) -> Result<Option<Sound>, Flaw> {
        loop {
            let packet = match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return Ok(None),
                Err(Fault::IoError(cause)) if self.may_just_stop && cause.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                Err(_) => return Err(Flaw::CutOff),
            };
            // One bad packet is a click. Many leave the sound shorter than promised.
            if let Some(piece) = self.decoder.decode(&packet)? {
                return Ok(Some(piece));
            }
        }
    }
}
