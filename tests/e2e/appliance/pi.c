// Preloaded into the bridge, this stands in for a Raspberry Pi's kernel, so that rppal itself is tested.
// The Pi's files are looked for under $PI_ROOT, and the real ones are never opened.

#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/gpio.h>
#include <linux/spi/spidev.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#define REAL(name) ((typeof(&name))dlsym(RTLD_NEXT, #name))

static const char *moved(const char *path, char *buffer) {
    static const char *const own[] = {"/dev/gpio",         "/dev/spidev",   "/dev/mem",        "/proc/cpuinfo",
                                      "/proc/device-tree", "/sys/firmware", "/sys/class/sound"};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) {
        if (!strncmp(path, own[i], strlen(own[i]))) {
            snprintf(buffer, PATH_MAX, "%s%s", getenv("PI_ROOT"), path);
            return buffer;
        }
    }
    return path;
}

int open64(const char *path, int flags, ...) {
    char buffer[PATH_MAX];
    va_list more;
    va_start(more, flags);
    int mode = va_arg(more, int);
    va_end(more);
    return REAL(open64)(moved(path, buffer), flags, mode);
}

DIR *opendir(const char *path) {
    char buffer[PATH_MAX];
    return REAL(opendir)(moved(path, buffer));
}

int ioctl(int fd, unsigned long request, ...) {
    va_list more;
    va_start(more, request);
    void *argument = va_arg(more, void *);
    va_end(more);
    if (request == GPIO_GET_CHIPINFO_IOCTL) {
        strcpy(((struct gpiochip_info *)argument)->label, "pinctrl-bcm2711");
    } else if (request == GPIO_V2_GET_LINE_IOCTL) {
        struct gpio_v2_line_request *line = argument;
        char edges[32];
        snprintf(edges, sizeof edges, "/dev/gpio-edges-%u", line->offsets[0]);
        return (line->fd = open64(edges, O_RDWR, 0)) < 0 ? -1 : 0;
    } else if (_IOC_TYPE(request) != SPI_IOC_MAGIC) {
        return REAL(ioctl)(fd, request, argument);
    }
    return 0;
}
