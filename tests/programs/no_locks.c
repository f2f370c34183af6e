// Preloaded, this makes every file lock fail with ERROR.
#include <errno.h>
#include <linux/fcntl.h>
#include <sys/syscall.h>

long syscall(long number, ...);

int fcntl(int file, int command, void* argument) {
    if (command != F_SETLK && command != F_SETLKW && command != F_GETLK)
        return syscall(SYS_fcntl, file, command, argument);
    errno = ERROR;
    return -1;
}

int fcntl64(int file, int command, void* argument) {
    return fcntl(file, command, argument);
}
