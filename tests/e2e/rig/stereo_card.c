// An ALSA capture device that offers only 48 kHz stereo, and gives silence in real time.
// None of ALSA's own virtual devices will do: all accept any rate but `share`, which corrupts the heap when closed.

#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <sys/timerfd.h>

enum { RATE = 48000, CHANNELS = 2 };

static int start(snd_pcm_ioplug_t *io) {
    long long nanoseconds = 1000000000LL * io->period_size / RATE;
    struct timespec period = {nanoseconds / 1000000000, nanoseconds % 1000000000};
    return timerfd_settime(io->poll_fd, 0, &(struct itimerspec){period, period}, NULL);
}

static int stop(snd_pcm_ioplug_t *io) {
    return timerfd_settime(io->poll_fd, 0, &(struct itimerspec){0}, NULL);
}

// It waits for a slow reader, so a busy machine loses no sound.
static snd_pcm_sframes_t pointer(snd_pcm_ioplug_t *io) {
    uint64_t ticks;
    int due = io->hw_ptr == io->appl_ptr && read(io->poll_fd, &ticks, sizeof ticks) > 0;
    return (io->hw_ptr + (due ? io->period_size : 0)) % io->buffer_size;
}

static snd_pcm_sframes_t transfer(snd_pcm_ioplug_t *io, const snd_pcm_channel_area_t *areas, snd_pcm_uframes_t offset,
                                  snd_pcm_uframes_t frames) {
    snd_pcm_areas_silence(areas, offset, CHANNELS, frames, io->format);
    return frames;
}

static int release(snd_pcm_ioplug_t *io) {
    close(io->poll_fd);
    free(io);
    return 0;
}

SND_PCM_PLUGIN_DEFINE_FUNC(stereo_card) {
    static const snd_pcm_ioplug_callback_t callbacks = {
        .start = start, .stop = stop, .pointer = pointer, .transfer = transfer, .close = release};
    if (stream != SND_PCM_STREAM_CAPTURE) return -ENODEV;
    snd_pcm_ioplug_t *io = malloc(sizeof *io);
    *io = (snd_pcm_ioplug_t){.version = SND_PCM_IOPLUG_VERSION,
                             .name = "Stereo card",
                             .callback = &callbacks,
                             .poll_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK),
                             .poll_events = POLLIN};
    int error = snd_pcm_ioplug_create(io, name, stream, mode);
    if (error < 0) return error;
    snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_ACCESS, 1, (unsigned[]){SND_PCM_ACCESS_RW_INTERLEAVED});
    snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_FORMAT, 1, (unsigned[]){SND_PCM_FORMAT_S16_LE});
    snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_CHANNELS, CHANNELS, CHANNELS);
    snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_RATE, RATE, RATE);
    snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIOD_BYTES, 256, 65536);
    snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIODS, 2, 16);
    *pcmp = io->pcm;
    return 0;
}
SND_PCM_PLUGIN_SYMBOL(stereo_card)
