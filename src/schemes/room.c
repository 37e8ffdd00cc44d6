#include "schemes/room.h"

#include "base/secret.h"
#include "base/system.h"

static wattle_status run_and_wipe(void *room, size_t size, wt_room_job *job,
                                  const void *arguments) {
    const wattle_status status = job(room, arguments);
    wt_wipe(room, size);
    return status;
}

/* Two frames, so that the smaller sets do not pay for the largest. */
static WT_NOINLINE wattle_status in_half_frame(size_t size, wt_room_job *job,
                                               const void *arguments) {
    WT_ALIGNED uint8_t room[WT_MAX_ROOM / 2];
    return run_and_wipe(room, size, job, arguments);
}

static WT_NOINLINE wattle_status in_whole_frame(size_t size, wt_room_job *job,
                                                const void *arguments) {
    WT_ALIGNED uint8_t room[WT_MAX_ROOM];
    return run_and_wipe(room, size, job, arguments);
}

wattle_status wt_with_room(size_t size, wt_room_job *job, const void *arguments) {
    if (!WT_HAS_SYSTEM) {
        return (size <= WT_MAX_ROOM / 2 ? in_half_frame : in_whole_frame)(size, job, arguments);
    }
    void *room = wt_system_allocate(size);
    if (room == NULL) {
        return WATTLE_ERR_MEMORY;
    }
    const wattle_status status = run_and_wipe(room, size, job, arguments);
    wt_system_release(room);
    return status;
}
