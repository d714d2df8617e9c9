/* From frames to seconds. Frame t is computed from a window that starts at t shift, and stands for the one shift of
 * sound in the middle of it. So the boundary before it lies at  t shift + offset,  where  offset = (window - shift)
 * / 2.
 */
#pragma once

#include "core/am/system.h"

/* Of the frames that the codebooks see; 0 if it is not known. */
double eg_system_offset(const eg_system *system);

/* The time of the boundary before a frame, to the microsecond. The first frame starts with the audio. */
double eg_boundary_time(size_t frame, double shift, double offset);
