// An AXI4-Lite slave, as plain register accesses. It takes a write's address and data together, and
// holds an access back while the registers ask it to. Every response is OKAY: a refused access shows
// in STATUS, where it does not trap the processor.
module wattle_axi_lite (
    input             aclk,
    input             aresetn,
    input             awvalid,
    output            awready,
    input             wvalid,
    output            wready,
    output reg        bvalid,
    input             bready,
    input             arvalid,
    output            arready,
    output reg        rvalid,
    input             rready,
    output reg [31:0] rdata,
    output            write,
    input             write_waits,
    output            read,
    input             read_waits,
    input      [31:0] read_data
);
  assign write = aresetn && awvalid && wvalid && !bvalid && !write_waits;
  // One access in a cycle, so that none can meet the other's effect halfway.
  assign read = aresetn && arvalid && !rvalid && !read_waits && !write;
  assign awready = write;
  assign wready = write;
  assign arready = read;

  always @(posedge aclk) begin
    bvalid <= write || (aresetn && bvalid && !bready);
    rvalid <= read || (aresetn && rvalid && !rready);
    if (read) rdata <= read_data;
  end
endmodule
