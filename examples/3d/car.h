#pragma once

#include <GLES3/gl3.h>

/// Builds the program that draw_car() needs. A GLES 3.0 context must be current.
GLuint make_car_program();

/// Draws a turning car on a transparent ground. The picture's top is the framebuffer's first row.
void draw_car(GLuint program, float seconds, float aspect);
