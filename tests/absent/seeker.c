/* Says what each way of asking dlsym finds of the names given, after loading any that end in .so.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static void seek(const char *way, void *handle, const char *name)
{
    const void *found = dlsym(handle, name);

    printf("%s %s: %s, %s\n", way, name, found ? "found" : "NULL",
           dlerror() ? "error" : "no error");
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strstr(argv[i], ".so")) {
            const int is_global = argv[i][0] == '+';
            void *library = dlopen(argv[i] + is_global, RTLD_NOW | (is_global ? RTLD_GLOBAL : 0));
            void (*report)(void) = dlsym(library, "report");
            if (report)
                report();
            continue;
        }
        seek("default", RTLD_DEFAULT, argv[i]);
        seek("next", RTLD_NEXT, argv[i]);
        seek("program", dlopen(NULL, RTLD_LAZY), argv[i]);
    }
    return 0;
}
