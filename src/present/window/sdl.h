#pragma once

#include <SDL_events.h>
#include <SDL_hints.h>
#include <SDL_render.h>

#include "base/shared_library.h"

namespace steadylight::present {

struct Sdl : SharedLibrary {
  SL_IMPORT(SDL_CreateRenderer);
  SL_IMPORT(SDL_CreateTexture);
  SL_IMPORT(SDL_CreateWindow);
  SL_IMPORT(SDL_DestroyTexture);
  SL_IMPORT(SDL_GetCurrentDisplayMode);
  SL_IMPORT(SDL_GetDisplayUsableBounds);
  SL_IMPORT(SDL_GetError);
  SL_IMPORT(SDL_GetKeyName);
  SL_IMPORT(SDL_GetRendererOutputSize);
  SL_IMPORT(SDL_GetWindowDisplayIndex);
  SL_IMPORT(SDL_GetWindowFlags);
  SL_IMPORT(SDL_PushEvent);
  SL_IMPORT(SDL_RenderClear);
  SL_IMPORT(SDL_RenderCopy);
  SL_IMPORT(SDL_RenderPresent);
  SL_IMPORT(SDL_SetHint);
  SL_IMPORT(SDL_UpdateTexture);
  SL_IMPORT(SDL_VideoInit);
  SL_IMPORT(SDL_WaitEvent);
};

}  // namespace steadylight::present
