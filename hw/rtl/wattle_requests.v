// The AXI4-Stream of requests: a packet is M' of at most 71 bytes, or with `tuser` the 64 of mu.
// Only its last beat may be short. Each packet is owed one in return, even if it is refused.
module wattle_requests #(
    parameter BYTES = 4
) (
    input                  clk,
    input                  reset,
    input                  abandon,  // the packet under way, whose rest is then dropped
    input                  in_turn,
    input      [BYTES-1:0] tkeep,
    input                  tlast,
    input                  tuser,
    input                  tvalid,
    output                 tready,
    output reg             receiving,
    output                 put,  // a beat into the message, at `beat`
    output reg [      4:0] beat,
    output                 sign_message,  // with the last beat, which goes straight into the hash
    output     [      6:0] len,
    // Each high for the one cycle after the last beat.
    output reg             sign_mu,
    output reg             refused,
    output reg             owes,
    input                  answers
);
  localparam [31:0] LAST_BEAT = 71 / BYTES, STEP = BYTES;

  reg spoilt;
  reg [7:0] kept;
  integer n;

  wire [BYTES-1:0] highest = tkeep & ~(tkeep >> 1);
  wire has_gap = |(tkeep >> 1 & ~tkeep);

  always @* begin
    kept = 0;
    for (n = 0; n < BYTES; n = n + 1) kept = kept | {8{highest[n]}} & n[7:0] + 8'd1;
  end

  wire [7:0] total = {3'd0, beat} * STEP[7:0] + kept;
  wire takes = tvalid && tready;
  wire fits = tlast ? !has_gap && (tuser ? total == 64 : total <= 71) : &tkeep && beat != LAST_BEAT[4:0];
  wire is_good = fits && !spoilt && !abandon;

  assign tready = receiving || (in_turn && !owes);
  assign put = takes && is_good;
  assign sign_message = put && tlast && !tuser;
  assign len = total[6:0];

  always @(posedge clk) begin
    sign_mu <= put && tlast && tuser;
    refused <= takes && tlast && !is_good;
    if (abandon && receiving) spoilt <= 1;
    if (answers) owes <= 0;
    if (takes) {receiving, owes, spoilt, beat} <= tlast ? {3'b010, 5'd0} : {2'b10, !is_good, beat + 5'd1};
    if (reset) {receiving, owes, spoilt, beat, sign_mu, refused} <= 0;
  end
endmodule
