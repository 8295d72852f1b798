#pragma once

#include <GLES3/gl3.h>

// The extensions need the types above.
#include <GLES2/gl2ext.h>

#include "base/shared_library.h"

namespace steadylight::render {

struct Gl : SharedLibrary {
  SL_IMPORT(glActiveTexture);
  SL_IMPORT(glAttachShader);
  SL_IMPORT(glBindBuffer);
  SL_IMPORT(glBindFramebuffer);
  SL_IMPORT(glBindRenderbuffer);
  SL_IMPORT(glBindSampler);
  SL_IMPORT(glBindTexture);
  SL_IMPORT(glBindVertexArray);
  SL_IMPORT(glBlendEquation);
  SL_IMPORT(glBlendFunc);
  SL_IMPORT(glBlitFramebuffer);
  SL_IMPORT(glBufferData);
  SL_IMPORT(glCheckFramebufferStatus);
  SL_IMPORT(glClear);
  SL_IMPORT(glClearColor);
  SL_IMPORT(glClientWaitSync);
  SL_IMPORT(glColorMask);
  SL_IMPORT(glCompileShader);
  SL_IMPORT(glCompressedTexImage2D);
  SL_IMPORT(glCreateProgram);
  SL_IMPORT(glCreateShader);
  SL_IMPORT(glDeleteBuffers);
  SL_IMPORT(glDeleteFramebuffers);
  SL_IMPORT(glDeleteProgram);
  SL_IMPORT(glDeleteRenderbuffers);
  SL_IMPORT(glDeleteShader);
  SL_IMPORT(glDeleteSync);
  SL_IMPORT(glDeleteTextures);
  SL_IMPORT(glDeleteVertexArrays);
  SL_IMPORT(glDisable);
  SL_IMPORT(glDrawArrays);
  SL_IMPORT(glDrawArraysInstanced);
  SL_IMPORT(glEnable);
  SL_IMPORT(glEnableVertexAttribArray);
  SL_IMPORT(glFenceSync);
  SL_IMPORT(glFinish);
  SL_IMPORT(glFlush);
  SL_IMPORT(glFramebufferRenderbuffer);
  SL_IMPORT(glFramebufferTexture2D);
  SL_IMPORT(glGenBuffers);
  SL_IMPORT(glGenFramebuffers);
  SL_IMPORT(glGenRenderbuffers);
  SL_IMPORT(glGenTextures);
  SL_IMPORT(glGenVertexArrays);
  SL_IMPORT(glGetError);
  SL_IMPORT(glGetIntegerv);
  SL_IMPORT(glGetProgramBinary);
  SL_IMPORT(glGetProgramInfoLog);
  SL_IMPORT(glGetProgramiv);
  SL_IMPORT(glGetShaderInfoLog);
  SL_IMPORT(glGetString);
  SL_IMPORT(glGetUniformLocation);
  SL_IMPORT(glLinkProgram);
  SL_IMPORT(glPixelStorei);
  SL_IMPORT(glProgramBinary);
  SL_IMPORT(glProgramParameteri);
  SL_IMPORT(glReadPixels);
  SL_IMPORT(glRenderbufferStorageMultisample);
  SL_IMPORT(glScissor);
  SL_IMPORT(glShaderSource);
  SL_IMPORT(glTexImage2D);
  SL_IMPORT(glTexParameteri);
  SL_IMPORT(glUniform1i);
  SL_IMPORT(glUniform2i);
  SL_IMPORT(glUniform3fv);
  SL_IMPORT(glUniform3i);
  SL_IMPORT(glUniform4f);
  SL_IMPORT(glUniform4i);
  SL_IMPORT(glUseProgram);
  SL_IMPORT(glVertexAttribDivisor);
  SL_IMPORT(glVertexAttribIPointer);
  SL_IMPORT(glViewport);
};

/// Only once a Context has been opened.
const Gl& gl();

}  // namespace steadylight::render
