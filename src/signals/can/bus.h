#pragma once

#include <optional>
#include <string>

#include "signals/can/decoder.h"
#include "steadylight/base/owned_fd.h"

namespace steadylight::signals {

/// Listens on one SocketCAN interface, and waits for it while it is missing or down.
class Bus {
 public:
  Bus(const SourceWiring& source, Feed& feed);

  /// Negative while there is no interface.
  int fd() const { return socket_.get(); }
  /// When to call reconnect(). Empty while connected.
  std::optional<Instant> next_attempt() const;
  /// Does nothing unless an attempt is due.
  void reconnect(Instant now);
  /// Decodes the frames that wait, up to a bound. Never blocks.
  void receive(Instant now);

 private:
  Result<OwnedFd> connect() const;
  void report(const std::string& trouble);

  std::string interface_;
  FrameDecoder decoder_;
  OwnedFd socket_;
  Instant next_attempt_ = Instant::min();
  /// Whatever waits in the socket came after this.
  Instant drained_;
  std::string trouble_;
};

}  // namespace steadylight::signals
