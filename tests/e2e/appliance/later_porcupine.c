// Stands in for Porcupine 2 to 4, which check their key online and so cannot run in a test.
// It takes its arguments in the order of version MAJOR, and fires once, after 1.6 s. With HANG, it then never returns.

#include <string.h>
#include <unistd.h>

static int frames;

const char *pv_porcupine_version(void) { return MAJOR == 4 ? "4.0.0" : MAJOR == 3 ? "3.0.2" : "5.0.0"; }
int pv_porcupine_frame_length(void) { return 512; }
const char *pv_status_to_string(int status) { return status == 11 ? "ACTIVATION_REFUSED" : "INVALID_ARGUMENT"; }
void pv_porcupine_delete(void *handle) {}

int pv_porcupine_init(const char *key, const char *model,
#if MAJOR == 4
                      const char *device,
#endif
                      int count, const char *const *keywords, const float *sensitivities, void **handle) {
#if MAJOR == 4
    if (strcmp(device, "best")) return 3;
#endif
    if (!strstr(model, ".pv") || count != 1 || !strstr(keywords[0], ".ppn") || sensitivities[0] != 0.5f) return 3;
    if (strcmp(key, "Good+Key==")) return 11;
    *handle = &frames;
    return 0;
}

int pv_porcupine_process(void *handle, const short *frame, int *keyword) {
#ifdef HANG
    while (frames > 0) pause();
#endif
    *keyword = ++frames == 50 ? 0 : -1;
    return 0;
}
